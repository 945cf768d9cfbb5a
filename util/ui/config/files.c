// SPDX-License-Identifier: GPL-2.0
#include "util/ui/config/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#include "lib/file.h"
#include "lib/ini.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "lib/unicode.h"

#define SYSTEM_FILE "/etc/perfconfig"
#define USER_FILE ".perfconfig"

static const char *chosen_file(enum config_scope scope)
{
	const char *path = getenv("PERF_CONFIG");

	return scope == CONFIG_SCOPE_USUAL && path && *path ? path : NULL;
}

static char *user_file(void)
{
	const char *home = getenv("HOME");

	return home && *home ? xasprintf("%s/" USER_FILE, home) : NULL;
}

/* Whether `scope` has the file of `part`, which the variable can leave out of the usual ones. */
static bool scope_has(enum config_scope scope, enum config_scope part, const char *variable)
{
	const char *value = getenv(variable);
	bool is_left_out = value && *value;

	if (scope != CONFIG_SCOPE_USUAL)
		return scope == part;
	if (is_left_out)
		text__to_bool(value, &is_left_out);
	return !is_left_out;
}

static void config__read(struct config *config, const char *path)
{
	char *text __free = NULL;

	error__delete(
		config__skip(config, unicode__read_file(path, &text) ?: ini__parse(text, path, config)));
}

/* A setting can name a program to run, and under sudo, HOME may still be another user's. */
static void config__read_if_trusted(struct config *config, const char *path)
{
	struct stat st;

	if (stat(path, &st))
		return;
	if (st.st_uid && st.st_uid != geteuid())
		log__warning(config->log, "%s is ignored: it belongs to neither this user nor root", path);
	else
		config__read(config, path);
}

void config__load(struct config *config, enum config_scope scope, struct log *log)
{
	char *own __free = user_file();

	config->log = log;
	if (chosen_file(scope)) {
		config__read(config, chosen_file(scope));
		return;
	}
	if (scope_has(scope, CONFIG_SCOPE_SYSTEM, "PERF_CONFIG_NOSYSTEM"))
		config__read_if_trusted(config, SYSTEM_FILE);
	if (own && scope_has(scope, CONFIG_SCOPE_USER, "PERF_CONFIG_NOGLOBAL"))
		config__read_if_trusted(config, own);
}

/* `old` is NULL for a new file. */
static struct error *replace_file(const char *path, const struct stat *old, const char *text)
{
	struct output_file draft __output_file = {};
	int errnum;

	TRY(output_file__open(&draft, &(struct output_file_config){ .path = path, .mode = DEFFILEMODE }));
	errnum = file__write_all(draft.fd, text, strlen(text));
	if (errnum)
		return error__from_errno(errnum, "cannot write %s", path);
	/* Only root can give a file away. */
	if ((old && fchown(draft.fd, old->st_uid, old->st_gid) && errno != EPERM) ||
	    (old && fchmod(draft.fd, old->st_mode & ALLPERMS)) || fsync(draft.fd))
		return error__from_errno(errno, "cannot write %s", path);
	return output_file__commit(&draft);
}

static struct error *config__save_to(const struct config *changes, const char *path)
{
	char *target __free = path__follow_links(path, FOLLOW_UNPLANTED_LINKS);
	char *directory __free = path__dirname(target);
	int lock __close = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	char *text __free = NULL;
	struct stat st;
	bool exists;

	/* Otherwise, of two changes made at once, one would be lost. */
	if (lock >= 0)
		flock(lock, LOCK_EX);

	exists = !lstat(target, &st);
	if (exists && !S_ISREG(st.st_mode))
		return error__new("cannot change %s: not a regular file", path);
	if (exists && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS))
		return error__from_errno(errno, "cannot change %s", path);
	if (exists)
		TRY(unicode__read_file(path, &text));
	else
		text = xstrdup("");

	vec__for_each(change, &changes->settings)
		TRY(ini__set(&text, path, change->key, change->value));
	return replace_file(target, exists ? &st : NULL, text);
}

struct error *config__save(const struct config *changes, enum config_scope scope)
{
	char *own __free = user_file();
	const char *path = chosen_file(scope) ?: scope == CONFIG_SCOPE_SYSTEM ? SYSTEM_FILE : own;

	if (!path)
		return error__hint(error__new("there is no file to keep settings in"),
				   "Set HOME or PERF_CONFIG.");
	return config__save_to(changes, path);
}
