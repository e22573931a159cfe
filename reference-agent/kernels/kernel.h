/* One context's kernel: its process, its two pipes and its Jupyter client. These functions are the kernel
 * half of a host (core/host.h), which says what each must do. */
#pragma once

#include "core/host.h"
#include "kernels/launcher.h"

/* `home` must outlive the kernel. */
struct kernel *kernel_start(struct launcher *launcher, struct context *context,
                            const struct language *language, const char *home, const char *cwd,
                            const struct vars *vars);
void kernel_execute(struct kernel *kernel, struct str code, const struct vars *vars);
bool kernel_interrupt(struct kernel *kernel);
void kernel_reseed(struct kernel *kernel);
void kernel_hold_output(struct kernel *kernel, bool hold);
void kernel_stop(struct kernel *kernel);
bool kernel_is_frozen(struct kernel *kernel);
