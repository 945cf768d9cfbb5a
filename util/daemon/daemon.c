// SPDX-License-Identifier: GPL-2.0
#include "util/daemon/daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/text.h"

#define KEY_START "session-"
#define KEY_END ".run"
#define MAX_SESSIONS 256
#define MAX_REQUEST_SIZE 512
#define MAX_CLIENTS_WAITING 16

#define CONFIG_INTERVAL_MS 500
#define CLIENT_TIMEOUT_SEC 2
#define STOP_TIMEOUT (60 * NSEC_PER_SEC)

/* ---- The base ---- */

struct error *daemon__check_writers(const char *path)
{
	struct stat st;

	if (stat(path, &st))
		return error__from_errno(errno, "cannot use %s", path);
	if (!user__is_trusted(st.st_uid))
		return error__new("%s belongs to another user", path);
	if ((S_ISDIR(st.st_mode) || S_ISREG(st.st_mode)) && (st.st_mode & (S_IWGRP | S_IWOTH)))
		return error__hint(error__new("another user may write to %s", path),
				   "'chmod go-w' mends that.");
	return NULL;
}

struct error *daemon_base__open_socket(const char *base, bool listens, int *fd)
{
	int folder __close = open(base, O_PATH | O_DIRECTORY | O_CLOEXEC);
	int end __close = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	struct sockaddr *named = (struct sockaddr *)&address;

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/" DAEMON_SOCKET, folder);
	if (listens)
		unlinkat(folder, DAEMON_SOCKET, 0);
	if (folder < 0 || end < 0 ||
	    (listens ? fchmod(end, S_IRUSR | S_IWUSR) || bind(end, named, sizeof(address)) ||
			       listen(end, MAX_CLIENTS_WAITING) :
		       connect(end, named, sizeof(address))))
		return error__from_errno(errno, "cannot open %s/" DAEMON_SOCKET, base);
	*fd = take_fd(&end);
	return NULL;
}

static struct error *daemon_server__open_file(const struct daemon_server *server, const char *name, int *fd)
{
	char *path __free = xasprintf("%s/%s", server->base, name);

	return output_file__open_fd(&(struct output_file_config){ .path = path, .method = OUTPUT_APPEND },
				    fd);
}

struct error *daemon_server__open(struct daemon_server *server)
{
	server->lock = server->listener = -1;
	TRY(daemon_server__open_file(server, DAEMON_LOCK, &server->lock));
	if (flock(server->lock, LOCK_EX | LOCK_NB))
		return error__hint(error__new("another perf daemon runs on the base %s", server->base),
				   "'perf daemon stop' ends it.");
	return daemon_base__open_socket(server->base, true, &server->listener);
}

struct error *daemon_server__detach(struct daemon_server *server, bool *is_parent)
{
	int output __close = -1, input __close = open("/dev/null", O_RDONLY | O_CLOEXEC);
	pid_t child;

	TRY(daemon_server__open_file(server, DAEMON_OUTPUT, &output));
	child = fork();
	*is_parent = child;
	if (child)
		return child < 0 ? error__from_errno(errno, "cannot start the daemon") : NULL;
	setsid();
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	return NULL;
}

/* ---- Following the configuration ---- */

/* NULL for a key that names no session. */
static char *setting__session_name(const struct setting *setting)
{
	const char *key = setting->key;

	if (!setting->value || fnmatch(KEY_START "?*" KEY_END, key, FNM_CASEFOLD))
		return NULL;
	return text__lowercase(xstrndup(key + strlen(KEY_START), strlen(key) - strlen(KEY_START KEY_END)));
}

static bool daemon_session__is_in(const struct daemon_session *session, const struct config *config)
{
	char *key __free = xasprintf(KEY_START "%s" KEY_END, session->name);
	const struct setting *setting = config__find(config, key);

	return setting && setting->value && text__equals(setting->value, session->run);
}

/* Those that have ended go too, so that they are started again. */
static void daemon_server__stop_others(struct daemon_server *server, const struct config *config)
{
	u64 deadline = clock__now() + STOP_TIMEOUT;
	size_t nr_kept = 0;

	vec__for_each(session, &server->sessions) {
		if (session->pid && !daemon_session__is_in(session, config))
			kill(session->pid, SIGTERM);
	}
	vec__for_each(session, &server->sessions) {
		if (session->pid && daemon_session__is_in(session, config)) {
			server->sessions.at[nr_kept++] = *session;
			continue;
		}
		daemon_session__await(session, deadline, server->log);
		daemon_session__exit(session);
	}
	server->sessions.nr = nr_kept;
}

static struct error *daemon_server__start_session(struct daemon_server *server, const char *name,
						  const char *run)
{
	vec__for_each(session, &server->sessions) {
		if (config_key__equals(session->name, name))
			return NULL;
	}
	if (server->sessions.nr == MAX_SESSIONS)
		return error__new("there are more than %d sessions", MAX_SESSIONS);
	vec__push(&server->sessions, (struct daemon_session){ .name = xstrdup(name), .run = xstrdup(run) });
	return daemon_session__start(&vec__last(&server->sessions), server->base, &server->signals.old_mask);
}

static void daemon_server__apply(struct daemon_server *server, const struct config *config)
{
	daemon_server__stop_others(server, config);
	vec__for_each(setting, &config->settings) {
		char *name __free = setting__session_name(setting);

		if (name)
			log__error(server->log, LOG_LEVEL_ERROR,
				   error__prefix(daemon_server__start_session(server, name, setting->value),
						 "session '%s'", name));
	}
}

/* A change counts once it has been read twice, since an editor may be in the middle of writing the file. */
static void daemon_server__follow_config(struct daemon_server *server)
{
	struct config config __cleanup(config__exit) = {};
	struct error *err __cleanup(error__deletep) = server->read_config(server, &config);
	struct outbuf text __outbuf = {};
	bool is_steady;

	server->last_reading = clock__now();
	outbuf__puts(&text, err ? err->message : "");
	vec__for_each(setting, &config.settings) {
		if (!strncasecmp(setting->key, KEY_START, strlen(KEY_START)))
			outbuf__printf(&text, "%s=%s\n", setting->key, setting->value ?: "");
	}
	is_steady = !server->last_seen || text__equals(server->last_seen, outbuf__str(&text));
	replace_string(&server->last_seen, xstrdup(outbuf__str(&text)));
	if (!is_steady || (server->last_applied && text__equals(server->last_applied, server->last_seen)))
		return;
	replace_string(&server->last_applied, xstrdup(server->last_seen));
	if (err)
		log__error(server->log, LOG_LEVEL_ERROR,
			   error__prefix(take(err), "the sessions stay as they are"));
	else
		daemon_server__apply(server, &config);
}

/* ---- Clients ---- */

static void put_row(pid_t pid, u64 start_time, const char *name, const char *run, struct outbuf *out)
{
	outbuf__put_u32(out, pid);
	outbuf__put_u64(out, start_time);
	outbuf__put_cstr(out, name);
	outbuf__put_cstr(out, run);
}

/* Returns the client's descriptor if it has asked us to stop, and otherwise -1. */
static int daemon_server__serve(struct daemon_server *server)
{
	const struct timeval timeout = { .tv_sec = CLIENT_TIMEOUT_SEC };
	int client __close = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
	struct outbuf answer __outbuf = {};
	char request[MAX_REQUEST_SIZE] = "";
	const char *name = request + 1;

	setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	if (recv(client, request, sizeof(request) - 1, MSG_WAITALL) <= 0)
		return -1;
	put_row(getpid(), server->start_time, "daemon", "", &answer);
	vec__for_each(session, &server->sessions) {
		if (*name && !config_key__equals(name, session->name))
			continue;
		if (*request == REQUEST_SIGNAL && session->pid)
			kill(session->pid, SIGUSR2);
		put_row(session->pid, session->start_time, session->name, session->run, &answer);
	}
	send(client, answer.data, answer.len, MSG_NOSIGNAL);
	return *request == REQUEST_STOP ? take_fd(&client) : -1;
}

struct error *daemon_server__run(struct daemon_server *server)
{
	int stopper __close = -1; /* it waits for the end of the answer */
	struct received_signal received;

	TRY(signals__init(&server->signals));
	server->start_time = clock__now();
	if (ftruncate(server->lock, 0) || dprintf(server->lock, "%d\n", getpid()) < 0)
		return error__from_errno(errno, "cannot write %s/" DAEMON_LOCK, server->base);

	daemon_server__follow_config(server);
	while (stopper < 0 && !signals__next(&server->signals, &received)) {
		struct pollfd fds[] = { { server->listener, POLLIN }, { server->signals.fd, POLLIN } };

		vec__for_each(session, &server->sessions)
			daemon_session__check(session, server->log);
		poll(fds, ARRAY_SIZE(fds), CONFIG_INTERVAL_MS);
		if (clock__now() - server->last_reading >= CONFIG_INTERVAL_MS * NSEC_PER_MSEC)
			daemon_server__follow_config(server);
		if (fds[0].revents)
			stopper = daemon_server__serve(server);
	}
	daemon_server__stop_others(server, &(struct config){});
	close(take_fd(&server->listener));
	close(take_fd(&server->lock));
	return NULL;
}

void daemon_server__exit(struct daemon_server *server)
{
	closep(&server->listener);
	closep(&server->lock);
	vec__exit(&server->sessions);
	free(server->last_seen);
	free(server->last_applied);
	signals__exit(&server->signals);
}
