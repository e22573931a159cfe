/* Where cellcheck's own files are. Each function returns an absolute path for the caller to free. */
#pragma once

/* A sibling program, such as "cellcheck-agent". */
char *path_program(const char *name);
/* Shipped data, by its path in the source tree, such as "fixtures/images". */
char *path_data(const char *relative);
/* What is installed on demand, such as "sdks". It lies under $CELLCHECK_HOME, else under
 * .cellcheck in a checkout, else under ~/.local/share/cellcheck. */
char *path_home(const char *relative);
/* In the Python environment that holds the kernels, such as "bin/deno". That is the one that the programs
 * are in, if the wheel's `kernels` extra is there too, and otherwise path_home("kernels"). */
char *path_kernels(const char *relative);
