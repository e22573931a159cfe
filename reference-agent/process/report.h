/* What a keeper tells its owner, one packet each: STARTED and then EXITED, or one failure. */
#pragma once

#include <stdint.h>

/* The keeper's end of the socket, unless it adopts. */
enum { KEEPER_FD = 3 };

enum report_kind { REPORT_STARTED, REPORT_EXITED, REPORT_NO_CWD, REPORT_NO_EXEC };

struct report {
    int32_t kind;
    int32_t value;  /* a pid, a wait status or an errno */
    int32_t keeper; /* its pid */
};
