#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>

#include "bash-kernel/kernel.h"
#include "common/mem.h"

static const char usage[] =
    "usage: cellcheck-bash-kernel [--direct-output] -f CONNECTION_FILE\n"
    "\n"
    "A Jupyter kernel that runs cells in one long-lived bash.\n"
    "\n"
    "  -f, --connection-file FILE  where to listen, as written by a Jupyter client\n"
    "      --direct-output         cells write to this program's stdout and stderr, not to stream messages\n"
    "  -h, --help                  show this help\n"
    "      --version               show the version\n";

struct options {
    const char *connection_file;
    bool direct_output;
};

static struct options parse_options(int argc, char **argv)
{
    static const struct option table[] = {
        { "connection-file", required_argument, NULL, 'f' },
        { "direct-output", no_argument, NULL, 'd' },
        { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'v' },
        { 0 },
    };
    struct options options = { 0 };
    int letter;

    while ((letter = getopt_long(argc, argv, "f:h", table, NULL)) != -1 && letter != '?') {
        if (letter == 'f') {
            options.connection_file = optarg;
        } else if (letter == 'd') {
            options.direct_output = true;
        } else {
            fputs(letter == 'h' ? usage : "cellcheck-bash-kernel " CELLCHECK_VERSION "\n", stdout);
            exit(0);
        }
    }
    if (letter == '?' || optind < argc || !options.connection_file) {
        fputs(usage, stderr);
        exit(2);
    }
    return options;
}

static void on_terminate(UNUSED evutil_socket_t signal, UNUSED short what, void *loop)
{
    event_base_loopbreak(loop);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    const char *why;
    struct jupyter_connection *connection = jupyter_connection_read(options.connection_file, &why);

    if (!connection)
        errx(2, "%s: %s", options.connection_file, why);

    struct event_base *loop = must(event_base_new());
    struct event *terminate = must(evsignal_new(loop, SIGTERM, on_terminate, loop));

    event_add(terminate, NULL);
    signal(SIGPIPE, SIG_IGN);

    struct kernel *kernel = kernel_new(loop, connection, options.direct_output);
    event_base_dispatch(loop);

    event_free(terminate);
    kernel_free(kernel);
    event_base_dispatch(loop); /* until every process is gone */
    event_base_free(loop);
    jupyter_connection_free(connection);
    return 0;
}
