/* `cellcheck matrix`: what SDK versions do against agent generations and images. */
#pragma once

/* argv[0] is the subcommand's name. Returns the exit status. */
int matrix_main(int argc, char **argv);
