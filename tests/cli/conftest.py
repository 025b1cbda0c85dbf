from tests.library.conftest import drawings, folder, network_ready

__all__ = ["drawings", "folder", "network_ready"]
