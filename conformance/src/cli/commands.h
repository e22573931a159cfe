/* The subcommands of this folder. Each takes its own name as argv[0] and returns the exit status. */
#pragma once

int run_main(int argc, char **argv);
int list_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int selftest_main(int argc, char **argv);
int mutate_main(int argc, char **argv);
