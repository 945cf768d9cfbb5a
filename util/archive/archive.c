// SPDX-License-Identifier: GPL-2.0
/* Packing: each object that samples hit goes into the cache, and its folder and link from there to tar. */
#include "util/archive/archive.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <time.h>

#include "lib/file.h"
#include "lib/output-file.h"
#include "lib/text.h"
#include "util/archive/tools.h"
#include "util/session/build-ids.h"
#include "util/symbol/cache-manage.h"

struct packer {
	struct log *log;
	char *root;
	VEC(struct build_id) passed; /* excluded, or packed already */
	struct outbuf members;	     /* their names, each ended by a NUL */
	size_t nr_objects;
	bool lacks_ids; /* that the files here have */
};

static void packer__exit(struct packer *packer)
{
	free(packer->root);
	vec__exit(&packer->passed);
	outbuf__exit(&packer->members);
}

void archive_result__exit(struct archive_result *result)
{
	free(take(result->path));
	string_vec__exit(&result->recordings);
}

static struct error *packer__exclude(struct packer *packer, const char *path)
{
	string_vec lines __cleanup(string_vec__exit) = {};
	struct outbuf text __outbuf = {};

	TRY(file__read(path, &text));
	text__split(outbuf__str(&text), "\n", &lines);
	vec__for_each(line, &lines) {
		struct build_id id;

		if (build_id__parse(&id, strsep(&(char *){ *line }, " \t")))
			vec__push(&packer->passed, id);
	}
	return NULL;
}

static bool packer__has_passed(const struct packer *packer, const struct build_id *id)
{
	vec__for_each(passed, &packer->passed) {
		if (build_id__equals(passed, id))
			return true;
	}
	return false;
}

/* Returns false if the cache does not have it. */
static bool packer__add_id(struct packer *packer, const struct build_id *id)
{
	char *folder __free = build_id_cache__folder(packer->root, id);
	char *link __free = build_id__path(id, "", "");

	if (folder && !packer__has_passed(packer, id)) {
		outbuf__put_cstr(&packer->members, link + 1);
		outbuf__put_cstr(&packer->members, folder);
		vec__push(&packer->passed, *id);
		packer->nr_objects++;
	}
	return folder;
}

static void packer__add(struct packer *packer, struct object *object)
{
	struct error *err __cleanup(error__deletep) = NULL;
	bool is_optional = object->kind == OBJECT_MODULE; /* kallsyms has its symbols */
	struct build_id shared;

	if (!object->build_id.size) {
		if (object__identify(object).size)
			packer->lacks_ids = true;
		if (!is_optional && (object->kind != OBJECT_FILE || object->path[0] == '/'))
			log__warning(packer->log, "left out %s: the recording has no build id for it",
				     object->name);
		return;
	}
	if (packer__has_passed(packer, &object->build_id))
		return;

	err = object__cache(object);
	if (!packer__add_id(packer, &object->build_id))
		err = error__prefix(err ?: error__new("its link leads out of the cache"), "left out %s",
				    object->short_name);
	log__error(packer->log, is_optional ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARNING, take(err));

	shared = object->kind == OBJECT_FILE ? object__shared_debug_id(object) : (struct build_id){};
	packer__add_id(packer, &shared);
}

static struct error *packer__gather(struct packer *packer, struct session *session)
{
	listed_objects list __cleanup(vec__exit) = {};
	struct error *err = NULL;

	TRY(session__list_objects(session, true, &list));
	vec__for_each(listed, &list)
		packer__add(packer, listed->object);

	if (!packer->nr_objects)
		err = error__new("there is no object to pack");
	else if (packer->lacks_ids)
		err = error__new(
			"some objects are here, but a report elsewhere could not find them without their build ids");
	if (packer->lacks_ids)
		err = error__hint(err, "'perf inject -b' adds build ids to a recording.");
	if (!packer->nr_objects)
		return err;
	log__error(packer->log, LOG_LEVEL_WARNING, err);
	return NULL;
}

/* The archive is tar's standard output, so that no name of ours can read as a remote host or an option. */
static struct error *write_archive(const char *path, const char *const *argv, int input_fd)
{
	struct output_file archive __output_file = {};

	TRY(output_file__open(&archive, &(struct output_file_config){ .path = path }));
	TRY(error__prefix(program__run(argv, input_fd, archive.fd), "cannot write %s", path));
	return output_file__commit(&archive);
}

static struct error *packer__write(const struct packer *packer, const char *path)
{
	const char *argv[] = { "tar", "-cjf", "-", "-C", packer->root, "--null", "-T", "-", NULL };
	int names __close = memfd_create("members", MFD_CLOEXEC);
	int errnum = names < 0 ? errno : file__write_all(names, packer->members.data, packer->members.len);

	if (errnum)
		return error__from_errno(errnum, "cannot list the objects for tar");
	lseek(names, 0, SEEK_SET);
	return write_archive(path, argv, names);
}

static char *name_with_host_and_time(void)
{
	char stamp[sizeof("20000101-000000")] = "";
	struct utsname host = {};
	time_t now = time(NULL);
	struct tm local;

	uname(&host);
	if (localtime_r(&now, &local))
		strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", &local);
	return xasprintf("perf.all-%s-%s" ARCHIVE_SUFFIX, host.nodename, stamp);
}

static struct error *packer__write_with(const struct packer *packer, const char *recording, const char *path)
{
	char *scratch __scratch = NULL, *inner __free = NULL, *here __free = realpath(".", NULL);
	char *real __free = realpath(recording, NULL), *parent __free = NULL, *member __free = NULL;

	if (!real || !here)
		return error__from_errno(errno, "cannot find %s", recording);
	parent = path__dirname(real);
	member = xasprintf("--add-file=%s", path__basename(real));

	TRY(scratch__create(here, &scratch));
	inner = xasprintf("%s/" ARCHIVE_INNER_NAME, scratch);
	TRY(packer__write(packer, inner));
	return write_archive(path,
			     (const char *[]){ "tar", "-cjf", "-", "--no-unquote", "-C", parent, member, "-C",
					       scratch, ARCHIVE_INNER_NAME, NULL },
			     -1);
}

struct error *archive__pack(const struct archive_config *config, struct session *session,
			    struct archive_result *result)
{
	struct packer packer __cleanup(packer__exit) = { .log = session->log };
	char *recording __free = xstrdup(session->reader->path);

	/* A shell completes a directory's name with a slash. */
	for (size_t len = strlen(recording); len > 1 && recording[len - 1] == '/';)
		recording[--len] = '\0';

	TRY(build_id_cache__root(config->cache, &packer.root));
	if (config->excluded)
		TRY(packer__exclude(&packer, config->excluded));
	TRY(packer__gather(&packer, session));
	result->nr_objects = packer.nr_objects;

	if (config->with_recording) {
		result->path = name_with_host_and_time();
		return packer__write_with(&packer, recording, result->path);
	}
	result->path = xasprintf("%s" ARCHIVE_SUFFIX, recording);
	return packer__write(&packer, result->path);
}
