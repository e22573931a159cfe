#pragma once

/* `cellcheck gate`; argv[0] is "gate". Returns the exit status. */
int gate_main(int argc, char **argv);
