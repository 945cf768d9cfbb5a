// SPDX-License-Identifier: GPL-2.0
/* perf buildid-cache: add objects to the build-id cache, list them, and remove them. */
#include "builtin.h"
#include "lib/file.h"
#include "lib/text.h"
#include "util/session/build-ids.h"
#include "util/symbol/cache-manage.h"
#include "util/symbol/debuginfod.h"

struct buildid_cache_args {
	string_vec add, update, remove, purge;
	bool list, purge_all;
	struct session_config missing;
	const char *debuginfod;
	int verbose;
};

#define OPTION_STRUCT struct buildid_cache_args
static const struct option options[] = {
	OPT_LIST('a', "add", add, "files", "add these ELF files, with their debug files"),
	OPT_LIST('u', "update", update, "files", "add these files, in place of any with the same build id"),
	OPT_LIST('r', "remove", remove, "files", "remove the objects that have the build ids of these files"),
	OPT_LIST('p', "purge", purge, "paths", "remove every version of these paths"),
	OPT_BOOL('P', "purge-all", purge_all, "remove every object"),
	OPT_BOOL('l', "list", list, "list the objects in the cache"),
	OPT_STRING('M', "missing", missing.input, "file",
		   "list the objects of this recording that the cache lacks"),
	OPT_BOOL('f', "force", missing.force, "read a recording that another user owns"),
	OPT_COUNT('v', "verbose", verbose, "show each change"),
	OPT_CALLBACK_ATTACHED(0, "debuginfod", debuginfod, "urls",
			      "get debug files from these servers (default: $DEBUGINFOD_URLS)",
			      option__debuginfod),
	SETTING_CALLBACK("buildid-cache.debuginfod", debuginfod, option__debuginfod),
	OPT_LACKING('k', "kcore"),
	OPT_LACKING(0, "target-ns"),
	OPT_END(),
};

static const struct command_syntax syntax = {
	.name = "perf buildid-cache",
	.usage = "<options>",
	.options = options,
	.operands = OPERANDS_NONE,
};

static void buildid_cache_args__exit(struct buildid_cache_args *args)
{
	string_vec__exit(&args->add);
	string_vec__exit(&args->update);
	string_vec__exit(&args->remove);
	string_vec__exit(&args->purge);
}

static struct error *list_cache(struct cache_listing *listing, const struct invocation *run)
{
	char *root __free = NULL;

	TRY(build_id_cache__root(run->cache, &root));
	return cache_listing__read(listing, root);
}

static struct error *store(const char *path, bool replace, struct invocation *run)
{
	struct build_id id;

	TRY(build_id_cache__add_path(run->cache, path, replace, &id));
	log__debug(run->log, "%s %s %s: Ok", replace ? "Updating" : "Adding", build_id__text(&id).hex, path);
	return NULL;
}

static struct error *add_file(const char *path, struct invocation *run)
{
	return store(path, false, run);
}

static struct error *update_file(const char *path, struct invocation *run)
{
	return store(path, true, run);
}

/*
 * Removes the objects that have the id and the path; NULL matches any. `asked` is the user's word for them.
 */
static struct error *remove_matches(const struct build_id *id, const char *path, const char *asked,
				    struct invocation *run)
{
	struct cache_listing listing __cache_listing = {};
	bool any = false;

	TRY(list_cache(&listing, run));
	TRY(build_id_cache__check_owner(run->cache));
	vec__for_each(object, &listing.objects) {
		if ((id && !build_id__equals(id, &object->id)) || (path && !text__equals(path, object->path)))
			continue;
		TRY(cache_listing__remove(&listing, object));
		log__debug(run->log, "Removing %s %s: Ok", build_id__text(&object->id).hex, object->path);
		any = true;
	}
	if (!asked)
		return cache_listing__remove_links(&listing);
	if (!any)
		log__warning(run->log, "%s is not in the cache", asked);
	return NULL;
}

static struct error *remove_file(const char *path, struct invocation *run)
{
	struct build_id id;

	TRY(error__hint(build_id__of_file(path, &id), "--purge removes by path, and needs no file."));
	return remove_matches(&id, NULL, path, run);
}

/* The cache has absolute paths without links. The file may be gone, and its folder too. */
static char *cached_name(const char *path)
{
	char *real = realpath(path, NULL), *parent __free = NULL, *real_parent __free = NULL;

	if (real || path[0] == '[' || text__equals(path, "."))
		return real ?: xstrdup(path);
	parent = path__dirname(path);
	real_parent = cached_name(parent);
	return xasprintf("%s/%s", text__equals(real_parent, "/") ? "" : real_parent, path__basename(path));
}

static struct error *purge_path(const char *path, struct invocation *run)
{
	char *name __free = cached_name(path);

	return remove_matches(NULL, name, path, run);
}

/* One file's failure does not stop the others. */
static void for_each_file(const string_vec *paths,
			  struct error *(*act)(const char *path, struct invocation *run),
			  struct invocation *run)
{
	vec__for_each(path, paths) {
		struct error *err = act(*path, run);

		if (err)
			run->exit_status = err->exit_status;
		log__error(run->log, LOG_LEVEL_ERROR, err);
	}
}

static struct error *print_cached(struct invocation *run)
{
	struct cache_listing listing __cache_listing = {};

	TRY(list_cache(&listing, run));
	vec__for_each(object, &listing.objects) {
		if (object->is_linked)
			listed_object__print(&(struct listed_object){ object->id, object->path }, run->out);
	}
	return NULL;
}

static struct error *print_missing(const struct session_config *config, struct invocation *run)
{
	struct session *session __cleanup(session__putp) = NULL;
	listed_objects list __cleanup(vec__exit) = {};
	char *root __free = NULL;

	TRY(build_id_cache__root(run->cache, &root));
	TRY(session__open(config, run->log, &session));
	TRY(session__list_objects(session, false, &list));
	vec__for_each(listed, &list) {
		char *folder __free = build_id_cache__folder(root, &listed->id);

		if (listed->id.size && !folder)
			listed_object__print(listed, run->out);
	}
	return session__conclude(session);
}

struct error *cmd_buildid_cache(struct invocation *run)
{
	struct buildid_cache_args args __cleanup(buildid_cache_args__exit) = { .missing.symbols.cache =
										       run->cache };

	TRY(invocation__configure(run, &syntax, &args));
	TRY(options__parse(&syntax, &run->args, &args, run->out));
	log__set_verbosity(run->log, false, args.verbose);
	if (!args.add.nr && !args.update.nr && !args.remove.nr && !args.purge.nr && !args.purge_all &&
	    !args.list && !args.missing.input)
		return error__hint(
			error__usage("there is nothing to do"),
			"Pass --add, --update, --remove, --purge, --purge-all, --list or --missing.");

	if (args.debuginfod && (args.add.nr || args.update.nr))
		TRY(debuginfod__use_servers(args.debuginfod));

	/* Removing comes first, so that one command can replace the old versions by the new. */
	if (args.purge_all)
		TRY(remove_matches(NULL, NULL, NULL, run));
	for_each_file(&args.purge, purge_path, run);
	for_each_file(&args.remove, remove_file, run);
	for_each_file(&args.add, add_file, run);
	for_each_file(&args.update, update_file, run);

	invocation__page(run);
	if (args.list)
		TRY(print_cached(run));
	return args.missing.input ? print_missing(&args.missing, run) : NULL;
}
