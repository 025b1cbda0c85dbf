#!/bin/sh
# Install the frozen app for this user, with its menu entry and command. The single-file download
# runs this in the folder that it unpacked. A copy stays in the app, for `install.sh --uninstall`.
set -eu

data=${XDG_DATA_HOME:-$HOME/.local/share}
app=$HOME/.local/lib/photosorter-app
command=$HOME/.local/bin/photosorter
entry=$data/applications/photosorter.desktop

if [ "${1:-}" = --uninstall ]; then
    [ "$(readlink "$command")" != "$app/photosorter" ] || rm "$command"
    rm -rf "$app" "$entry"
    echo "Photo Sorter is removed. Your albums and answers are kept."
    exit
fi

# An earlier version is replaced only once the new one is whole, and starts on this system.
mkdir -p "${app%/*}" "${command%/*}" "${entry%/*}"
rm -rf "$app.new"
trap 'rm -rf "$app.new"' EXIT
cp -RP "$(dirname "$0")" "$app.new"
version=$("$app.new/photosorter" --version)
rm -rf "$app"
mv "$app.new" "$app"

# A menu does not search ~/.local/bin everywhere, so its entry has whole paths.
quoted=$(printf %s "$app" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
    grep -v '^Exec=\|^Icon=' "$app/photosorter.desktop"
    printf 'Exec="%s/photosorter" %%F\nIcon=%s/photosorter.png\n' "$quoted" "$app"
} >"$entry"
echo "Installed $version. Start Photo Sorter from your applications menu."

if [ -e "$command" ] && [ "$(readlink "$command")" != "$app/photosorter" ]; then
    echo "$command is another installation's, so the command is $app/photosorter."
else
    ln -sf "$app/photosorter" "$command"
    echo "The command is $command."
fi
echo "To remove the app, run: $app/install.sh --uninstall"
