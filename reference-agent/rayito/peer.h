#pragma once

#include <stdbool.h>

/* Whether the other end of a TCP connection is on another machine, or is held by this process's user or
 * by root. A local peer whose owner cannot be found is not trusted. */
bool peer_is_trusted(int fd);
