"""Which photos may leave, whom they are for, and what an export is given to work on."""
