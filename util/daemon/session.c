// SPDX-License-Identifier: GPL-2.0
#include "util/daemon/session.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include "lib/clock.h"
#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/process.h"
#include "lib/text.h"

#define FOLDER_MODE 0755
#define PING_TIMEOUT_MS 10000
#define RECHECK_MS 10
#define WHITE_SPACE " \t\n\v\f\r"

char *daemon_session__folder(const struct daemon_session *session, const char *base)
{
	return xasprintf("%s/session-%s", base, session->name);
}

/* At white space, except within single quotes. Nothing is expanded. */
static struct error *split_words(const char *text, string_vec *words)
{
	while (*(text += strspn(text, WHITE_SPACE))) {
		struct outbuf word __outbuf = {};
		bool is_quoted = false;

		for (; *text && (is_quoted || !strchr(WHITE_SPACE, *text)); text++) {
			if (*text == '\'')
				is_quoted = !is_quoted;
			else
				outbuf__putc(&word, *text);
		}
		if (is_quoted)
			return error__new("a quote is not closed");
		vec__push(words, xstrdup(outbuf__str(&word)));
	}
	return NULL;
}

static struct error *make_fifo(const char *folder, const char *name)
{
	char *path __free = xasprintf("%s/%s", folder, name);

	unlink(path);
	return mkfifo(path, S_IRUSR | S_IWUSR) ? error__from_errno(errno, "cannot create %s", path) : NULL;
}

struct error *daemon_session__start(struct daemon_session *session, const char *base, const sigset_t *mask)
{
	char *folder __free = daemon_session__folder(session, base),
		     *log_path __free = xasprintf("%s/" SESSION_OUTPUT, folder);
	string_vec words __cleanup(string_vec__exit) = {};
	int output __close = -1;

	if (strchr(session->name, '/'))
		return error__new("its name has a slash");
	vec__push(&words, path__of_program());
	TRY(split_words("record --control=fifo:" SESSION_CONTROL "," SESSION_ACK, &words));
	TRY(split_words(session->run, &words));
	vec__push(&words, NULL);

	TRY(file__make_directories(folder, FOLDER_MODE));
	TRY(make_fifo(folder, SESSION_CONTROL));
	TRY(make_fifo(folder, SESSION_ACK));
	TRY(output_file__open_fd(&(struct output_file_config){ .path = log_path, .method = OUTPUT_TRUNCATE },
				 &output));
	session->start_time = clock__now();
	return process__start(&(struct process_config){ .argv = (const char *const *)words.at,
							.mask = mask,
							.folder = folder,
							.output = output,
							.parent_death_signal = SIGTERM },
			      &session->pid);
}

void daemon_session__check(struct daemon_session *session, struct log *log)
{
	int status = 0;

	if (!session->pid || !waitpid(session->pid, &status, WNOHANG))
		return;
	session->pid = 0;
	log__error(log, LOG_LEVEL_WARNING,
		   error__prefix(process__failure(status) ?: error__new("ended"), "session '%s'",
				 session->name));
}

void daemon_session__await(struct daemon_session *session, u64 deadline, struct log *log)
{
	for (daemon_session__check(session, log); session->pid; daemon_session__check(session, log)) {
		if (clock__now() >= deadline)
			kill(session->pid, SIGKILL);
		poll(NULL, 0, RECHECK_MS);
	}
}

bool daemon_session__ping(const struct daemon_session *session, const char *base)
{
	char *folder __free = daemon_session__folder(session, base);
	int directory __close = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	int acks __close = openat(directory, SESSION_ACK, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
	int commands __close =
		openat(directory, SESSION_CONTROL, O_RDWR | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
	struct pollfd answered = { .fd = acks, .events = POLLIN };
	char answer[sizeof("ack\n")];

	if (!session->pid || acks < 0 || commands < 0)
		return false;
	while (read(acks, answer, sizeof(answer)) > 0)
		continue; /* those that others have left unread */
	return !file__write_all(commands, "ping\n", strlen("ping\n")) &&
	       poll(&answered, 1, PING_TIMEOUT_MS) > 0 && read(acks, answer, sizeof(answer)) > 0;
}

void daemon_session__exit(struct daemon_session *session)
{
	free(session->name);
	free(session->run);
}
