// SPDX-License-Identifier: GPL-2.0
/*
 * An archive comes from elsewhere, so tar unpacks it in a scratch folder. Only the plain files of its
 * objects move on into the cache, where their links are made anew.
 */
#include <dirent.h>
#include <errno.h>
#include <glob.h>

#include "lib/file.h"
#include "lib/text.h"
#include "util/archive/archive.h"
#include "util/archive/tools.h"
#include "util/symbol/cache-manage.h"

#define CACHE_MODE 0755

static struct error *find_archive(char **path)
{
	glob_t found __cleanup(globfree) = {};

	glob("perf.*" ARCHIVE_SUFFIX, 0, NULL, &found);
	if (!found.gl_pathc)
		glob("*" ARCHIVE_SUFFIX, 0, NULL, &found);
	if (found.gl_pathc != 1)
		return error__hint(error__new("there is %s archive in this directory",
					      found.gl_pathc ? "more than one" : "no"),
				   "Name the one to unpack: perf archive --unpack FILE");
	*path = xstrdup(found.gl_pathv[0]);
	return NULL;
}

static struct error *extract(const char *path, const char *root, char **scratch)
{
	int fd __close = -1;

	TRY(file__open_regular(path, &fd, NULL));
	TRY(scratch__create(root, scratch));
	return program__run((const char *[]){ "tar", "-xjf", "-", "--no-same-owner", "--no-same-permissions",
					      "--no-unquote", "-C", *scratch, NULL },
			    fd, -1);
}

static struct error *install_objects(const char *scratch, const char *root, struct archive_result *result)
{
	struct cache_listing listing __cache_listing = {};

	TRY(cache_listing__read(&listing, scratch));
	vec__for_each(object, &listing.objects)
		TRY(cache_listing__move(&listing, object, root));
	result->nr_objects = listing.objects.nr;
	if (!result->nr_objects)
		return error__hint(error__new("it holds no object of a build-id cache"),
				   "'perf archive' makes one that does.");
	return NULL;
}

static bool is_recording(const char *path)
{
	struct reader reader __cleanup(reader__exit) = {};
	struct stat st;

	return !lstat(path, &st) && (S_ISREG(st.st_mode) || S_ISDIR(st.st_mode)) &&
	       !error__discard(reader__open(&reader, path, NULL));
}

static struct error *install_recording(const char *path, struct archive_result *result)
{
	const char *name = path__basename(path);
	struct stat st;

	if (!lstat(name, &st))
		return error__hint(
			error__new("there is a %s here already", name),
			"The objects are in the cache. Move it away, and unpack again for the recording.");

	/* The cache may be on another file system. */
	TRY(program__run((const char *[]){ "mv", "--", path, name, NULL }, -1, -1));
	vec__push(&result->recordings, xstrdup(name));
	return NULL;
}

static struct error *install_recordings(const char *scratch, struct log *log, struct archive_result *result)
{
	struct dirent **entries;
	int nr = scandir(scratch, &entries, NULL, alphasort);
	struct error *err = NULL;

	if (nr < 0)
		return error__from_errno(errno, "cannot read %s", scratch);
	for (int i = 0; i < nr; i++) {
		struct dirent *entry __free = entries[i];
		const char *name = entry->d_name;
		char *path __free = xasprintf("%s/%s", scratch, name);

		if (text__equals(name, ".") || text__equals(name, "..") ||
		    text__equals(name, ARCHIVE_INNER_NAME))
			continue;
		if (name[0] != '.' && is_recording(path))
			err = error__first(err, install_recording(path, result));
		else
			log__warning(log, "passed over %s, which is not a recording", name);
	}
	free(entries);
	return err;
}

static struct error *unpack(const struct build_id_cache *cache, const char *path, struct log *log,
			    struct archive_result *result)
{
	char *root __free = NULL, *inner __free = NULL;
	char *outer_scratch __scratch = NULL, *inner_scratch __scratch = NULL;
	struct stat st;

	TRY(build_id_cache__root(cache, &root));
	TRY(file__make_directories(root, CACHE_MODE));
	TRY(extract(path, root, &outer_scratch));

	inner = xasprintf("%s/" ARCHIVE_INNER_NAME, outer_scratch);
	if (lstat(inner, &st) || !S_ISREG(st.st_mode))
		return install_objects(outer_scratch, root, result);

	TRY(extract(inner, root, &inner_scratch));
	TRY(install_objects(inner_scratch, root, result));
	return install_recordings(outer_scratch, log, result);
}

struct error *archive__unpack(const struct build_id_cache *cache, const char *path, struct log *log,
			      struct archive_result *result)
{
	if (path)
		result->path = xstrdup(path);
	else
		TRY(find_archive(&result->path));
	return error__prefix(unpack(cache, result->path, log, result), "cannot unpack %s", result->path);
}
