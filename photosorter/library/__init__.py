"""The one API behind the window and the command line. Start with `library.core.Library`."""
