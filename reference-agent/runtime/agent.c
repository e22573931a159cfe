#include "runtime/agent.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/commands.h"
#include "common/clock.h"
#include "common/file.h"
#include "common/log.h"
#include "files/disk.h"
#include "kernels/kernel.h"
#include "runtime/home.h"

/* A socket's path has 107 bytes, and the kernels' sockets lie two folders below this one. */
enum { TMPDIR_MAX_CHARS = 64 };

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

/* A tenant, with the host that its sandbox runs on. */
struct site {
    struct tenant tenant;
    struct host host;
    LIST_ENTRY(site) link;
    struct runtime *runtime;
    struct event *timer;
    char *home;
    char *rubbish; /* the folder to remove at its end, or NULL */
    struct disk_job clean_up;
    bool shares_home, closing, closed;
};

struct runtime {
    struct agent agent;
    struct agent_callbacks callbacks;
    struct image *image;
    struct launcher *launcher;
    char *folder, *workdir;
    struct shared_home home;
    struct event *signals[COUNT(stop_signals)];
    LIST_HEAD(, site) sites;
    unsigned sites_made;
    bool announced, shutting_down;
    int exit_status;
};

static struct site *site_of(struct host *host)
{
    return CONTAINER_OF(host, struct site, host);
}

static uint64_t now_ms(UNUSED struct host *host)
{
    return clock_monotonic_ms();
}

static void wake_at(struct host *host, uint64_t ms)
{
    uint64_t now = clock_monotonic_ms();
    struct timeval wait = clock_timeval(ms > now ? ms - now : 0);

    if (!site_of(host)->closed)
        evtimer_add(site_of(host)->timer, &wait);
}

static void on_failed_start(UNUSED evutil_socket_t fd, UNUSED short what, void *agent)
{
    agent_shut_down(agent, 1);
}

static void settled(struct host *host, bool ready)
{
    struct runtime *runtime = site_of(host)->runtime;

    if (runtime->announced || runtime->agent.tenant != &site_of(host)->tenant)
        return;
    runtime->announced = true;
    if (ready)
        runtime->callbacks.on_ready(runtime->callbacks.arg);
    else
        event_base_once(runtime->agent.loop, -1, EV_TIMEOUT, on_failed_start, &runtime->agent, NULL);
}

static void closed(struct host *host)
{
    site_of(host)->closed = true;
    event_active(site_of(host)->timer, EV_TIMEOUT, 0);
}

static bool can_enter(UNUSED struct host *host, const char *folder)
{
    struct stat info;

    return stat(folder, &info) == 0 && S_ISDIR(info.st_mode) && access(folder, X_OK) == 0;
}

static struct kernel *start(struct host *host, struct context *context, const struct language *language,
                            const char *cwd, const struct vars *vars)
{
    struct site *site = site_of(host);

    /* A cell may have removed it, and no kernel could start again. */
    if (strcmp(cwd, site->home) == 0)
        folder_make(cwd, 0700);
    return kernel_start(site->runtime->launcher, context, language, site->home, cwd, vars);
}

static void remove_rubbish(struct disk_job *job)
{
    const struct site *site = CONTAINER_OF(job, struct site, clean_up);

    if (site->rubbish)
        folder_remove(site->rubbish);
}

static void on_cleaned_up(struct disk_job *job)
{
    struct site *site = CONTAINER_OF(job, struct site, clean_up);
    struct runtime *runtime = site->runtime;

    LIST_REMOVE(site, link);
    event_free(site->timer);
    free(site->rubbish);
    free(site->home);
    free(site);
    if (runtime->shutting_down && LIST_EMPTY(&runtime->sites))
        event_base_loopexit(runtime->agent.loop, NULL);
}

static void on_timer(UNUSED evutil_socket_t fd, UNUSED short what, void *arg)
{
    struct site *site = arg;

    if (!site->closed) {
        sandbox_tick(site->tenant.sandbox);
        return;
    }
    evtimer_del(site->timer);
    sandbox_free(site->tenant.sandbox);
    site->clean_up = (struct disk_job){ .work = remove_rubbish, .done = on_cleaned_up };
    disk_close(site->tenant.disk, &site->clean_up);
}

/* `home` is NULL for a temporary one. */
static struct site *open_site(struct runtime *runtime, const char *home, const struct vars *own_vars)
{
    struct site *site = NEW(struct site);
    struct vars base = { 0 }, vars = { 0 };

    site->runtime = runtime;
    site->home = home ? xstrdup(home) : xasprintf("%s/home%u", runtime->folder, ++runtime->sites_made);
    site->rubbish = home ? NULL : xstrdup(site->home);
    site->timer = must(evtimer_new(runtime->agent.loop, on_timer, site));
    site->host = (struct host){
        .now_ms = now_ms,
        .wake_at = wake_at,
        .settled = settled,
        .closed = closed,
        .can_enter = can_enter,
        .start = start,
        .execute = kernel_execute,
        .interrupt = kernel_interrupt,
        .reseed = kernel_reseed,
        .hold_output = kernel_hold_output,
        .stop = kernel_stop,
        .is_frozen = kernel_is_frozen,
    };
    LIST_INSERT_HEAD(&runtime->sites, site, link);
    vars_merge(&base, &runtime->launcher->base);
    vars_set(&base, "HOME", site->home);
    vars_merge(&vars, &runtime->agent.options->vars);
    vars_merge(&vars, own_vars);
    site->tenant.disk = disk_new(runtime->agent.loop);
    site->tenant.commands = commands_new(runtime->agent.loop);
    site->tenant.sandbox = sandbox_open(&site->host, &(struct sandbox_config){
                                                         .languages = runtime->image->languages,
                                                         .language_count = runtime->image->count,
                                                         .workdir = site->home,
                                                         .base = &base,
                                                         .vars = &vars,
                                                     });
    vars_clear(&base);
    vars_clear(&vars);
    return site;
}

static struct runtime *runtime_of(struct agent *agent)
{
    return CONTAINER_OF(agent, struct runtime, agent);
}

struct tenant *agent_open_tenant(struct agent *agent, const struct vars *vars)
{
    struct shared_home *home = &runtime_of(agent)->home;

    if (home->path)
        home_enter(home);

    struct site *site = open_site(runtime_of(agent), home->path, vars);
    site->shares_home = home->path;
    return &site->tenant;
}

void agent_close_tenant(struct agent *agent, struct tenant *tenant)
{
    struct site *site = CONTAINER_OF(tenant, struct site, tenant);

    if (site->closing)
        return;
    site->closing = true;
    if (agent->tenant == tenant)
        agent->tenant = NULL;
    if (site->shares_home)
        site->rubbish = home_leave(&site->runtime->home);
    commands_free(tenant->commands);
    sandbox_close(tenant->sandbox);
}

void agent_shut_down(struct agent *agent, int exit_status)
{
    struct runtime *runtime = runtime_of(agent);
    struct site *site;

    if (runtime->shutting_down)
        return;
    runtime->shutting_down = true;
    runtime->exit_status = exit_status;
    runtime->callbacks.on_closing(runtime->callbacks.arg);
    LIST_FOREACH(site, &runtime->sites, link)
        agent_close_tenant(agent, &site->tenant);
    launcher_stop(runtime->launcher); /* or a kernel that waits to be forked would hold up the end */
}

static void on_signal(UNUSED evutil_socket_t signal, UNUSED short what, void *agent)
{
    agent_shut_down(agent, 0);
}

static bool make_folders(struct runtime *runtime, const char *workdir)
{
    const char *parent = getenv("TMPDIR");

    if (workdir && (!folder_make(workdir, 0777) || !(runtime->workdir = realpath(workdir, NULL)))) {
        log_line("cannot use --workdir %s: %s", workdir, strerror(errno));
        return false;
    }
    if (!parent || parent[0] != '/' || strlen(parent) > TMPDIR_MAX_CHARS)
        parent = "/tmp";

    char *pattern = xasprintf("%s/cellcheck-XXXXXX", parent);

    if (mkdtemp(pattern))
        runtime->folder = must(realpath(pattern, NULL));
    else
        log_line("cannot make a folder in %s: %s", parent, strerror(errno));
    free(pattern);
    return runtime->folder;
}

struct agent *agent_new(const struct options *options)
{
    struct runtime *runtime = NEW(struct runtime);
    struct agent *agent = &runtime->agent;

    runtime->image = image_load(options->image);
    if (!runtime->image || (options->home && !home_prepare(&runtime->home, options->home)) ||
        !make_folders(runtime, options->workdir)) {
        image_free(runtime->image);
        free(runtime->home.path);
        free(runtime->workdir);
        free(runtime);
        return NULL;
    }

    struct event_config *config = must(event_config_new());

    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER | EVENT_BASE_FLAG_NO_CACHE_TIME);
    agent->loop = must(event_base_new_with_config(config));
    event_config_free(config);
    agent->options = options;
    agent->started_ms = clock_monotonic_ms();
    runtime->launcher = launcher_new(agent->loop, runtime->image, runtime->folder);
    for (size_t i = 0; i < COUNT(stop_signals); i++) {
        runtime->signals[i] = must(evsignal_new(agent->loop, stop_signals[i], on_signal, agent));
        evsignal_add(runtime->signals[i], NULL);
    }
    return agent;
}

void agent_start(struct agent *agent, struct agent_callbacks callbacks)
{
    runtime_of(agent)->callbacks = callbacks;
    agent->tenant = &open_site(runtime_of(agent), runtime_of(agent)->workdir, NULL)->tenant;
}

int agent_run(struct agent *agent)
{
    event_base_dispatch(agent->loop);
    return runtime_of(agent)->exit_status;
}

void agent_free(struct agent *agent)
{
    struct runtime *runtime = runtime_of(agent);

    /* A second signal must not cut the clean-up short. */
    for (size_t i = 0; i < COUNT(stop_signals); i++) {
        event_free(runtime->signals[i]);
        signal(stop_signals[i], SIG_IGN);
    }
    launcher_stop(runtime->launcher);
    event_base_dispatch(agent->loop);
    launcher_free(runtime->launcher);
    event_base_free(agent->loop);
    folder_remove(runtime->folder);
    image_free(runtime->image);
    free(runtime->home.path);
    free(runtime->folder);
    free(runtime->workdir);
    free(runtime);
}
