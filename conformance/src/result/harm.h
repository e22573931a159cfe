/* The harms that a failure can do to a sandbox's users, whatever its vendor promises. */
#pragma once

enum harm {
    HARM_NONE,
    HARM_LEAK,  /* a variable or secret outlives its scope, or shows */
    HARM_HANG,  /* a call or context never answers */
    HARM_LOST,  /* output, a result or state vanishes unannounced */
    HARM_WRONG, /* code is altered or runs elsewhere, data is false, or a failure reads as success */
    HARM_COUNT,
};

/* By enum harm; ended by NULL. */
extern const char *const harm_names[];
