// Preloaded, it makes the folder SLOW_FOLDER behave like a network drive. Each open and read waits
// SLOW_FILE_MS, and each listing and status call waits SLOW_FOLDER_MS. For Linux with glibc.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) \
    static __typeof__(name) *real; \
    if (!real) real = dlsym(RTLD_NEXT, #name)

static char slow_files[65536];

static int is_slow(const char *path) {
    const char *folder = getenv("SLOW_FOLDER");
    return !strncmp(path, folder, strlen(folder));
}

static void wait_if(int slow, const char *delay) {
    if (slow && getenv(delay)) usleep(1000 * atoi(getenv(delay)));
}

int open64(const char *path, int flags, ...) {
    REAL(open64);
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    wait_if(is_slow(path), "SLOW_FILE_MS");
    int file = real(path, flags, mode);
    if (file >= 0) slow_files[file & 65535] = is_slow(path);
    return file;
}

int close(int file) {
    REAL(close);
    slow_files[file & 65535] = 0;
    return real(file);
}

ssize_t read(int file, void *buffer, size_t size) {
    REAL(read);
    wait_if(slow_files[file & 65535], "SLOW_FILE_MS");
    return real(file, buffer, size);
}

DIR *opendir(const char *path) {
    REAL(opendir);
    wait_if(is_slow(path), "SLOW_FOLDER_MS");
    return real(path);
}

int stat64(const char *path, struct stat64 *status) {
    REAL(stat64);
    wait_if(is_slow(path), "SLOW_FOLDER_MS");
    return real(path, status);
}

int lstat64(const char *path, struct stat64 *status) {
    REAL(lstat64);
    wait_if(is_slow(path), "SLOW_FOLDER_MS");
    return real(path, status);
}
