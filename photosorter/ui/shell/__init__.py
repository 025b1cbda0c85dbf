"""The application, and the main window that composes the pages."""
