// SPDX-License-Identifier: GPL-2.0
#include "tests/catalog.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>

#include "lib/file.h"
#include "lib/text.h"
#include "tests/test.h"

#define SHELL_TEST_PREFIX "test_"

extern const struct unit_test *const __start_unit_tests[], *const __stop_unit_tests[];

struct error *unit_tests__run(const char *name)
{
	for (const struct unit_test *const *test = __start_unit_tests; test < __stop_unit_tests; test++) {
		if (text__equals((*test)->name, name)) {
			(*test)->run();
			return test__has_checked() ? NULL : error__new("the test made no check");
		}
	}
	return error__hint(error__new("there is no unit test '%s'", name),
			   "--unit takes the first argument of a TEST() in tests/unit.");
}

struct error *catalog__add(struct catalog *catalog, const char *name, const char *description,
			   const char *script)
{
	vec__for_each(known, &catalog->cases) {
		if (text__equals(known->name, name))
			return error__new("two tests are named '%s'", name);
	}
	vec__push(&catalog->cases, (struct test_case){
					   .number = catalog->cases.nr + 1,
					   .name = xstrdup(name),
					   .description = xstrdup(description),
					   .script = script ? xstrdup(script) : NULL,
				   });
	return NULL;
}

static int unit_test__compare(const void *left, const void *right)
{
	const struct unit_test *a = left, *b = right;

	return strcmp(a->file, b->file) ?: a->line - b->line;
}

static struct error *catalog__add_unit_tests(struct catalog *catalog)
{
	VEC(struct unit_test) tests __cleanup(vec__exit) = {};

	for (const struct unit_test *const *test = __start_unit_tests; test < __stop_unit_tests; test++)
		vec__push(&tests, **test);
	vec__sort(&tests, unit_test__compare);
	vec__for_each(test, &tests)
		TRY(catalog__add(catalog, test->name, test->description, NULL));
	return NULL;
}

/* A shell test is a line "test_NAME() {" under a comment, whose first line describes it. */
static struct error *catalog__add_script(struct catalog *catalog, const char *path)
{
	struct outbuf contents __outbuf = {};
	const char *comment = NULL;
	char *text __free = NULL;

	TRY(file__read(path, &contents));
	text = outbuf__detach(&contents);

	for (char *rest = text; rest;) {
		char *line = strsep(&rest, "\n");

		if (text__starts_with(line, SHELL_TEST_PREFIX) && strstr(line, "()")) {
			*strchr(line, '(') = '\0';
			if (!comment)
				return error__new("%s: %s has no description", path, line);
			TRY(catalog__add(catalog, line + strlen(SHELL_TEST_PREFIX), comment, path));
		}
		comment = *line == '#' ? comment ?: text__trim(line + 1) : NULL;
	}
	return NULL;
}

static struct error *catalog__find_dir(struct catalog *catalog)
{
	/* Built in the source tree, built with O=, and installed. */
	static const char *const places[] = { "tests", "source/tests", "../libexec/perf/tests" };
	char *program __free = path__of_program();
	char *home __free = path__dirname(program);

	array__for_each(place, places) {
		char *dir __free = xasprintf("%s/%s", home, *place);
		char *library __free = xasprintf("%s/shell/lib/run.sh", dir);

		if (!access(library, R_OK) && (catalog->dir = realpath(dir, NULL)))
			return NULL;
	}
	return error__hint(error__new("cannot find the shell tests from %s", home),
			   "Run the binary where it was built, or put it in place with 'make install'.");
}

static int is_script(const struct dirent *entry)
{
	return !fnmatch("*.sh", entry->d_name, FNM_PERIOD);
}

/* Not by the locale, so that a test has one number for everybody. */
static int compare_names(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static struct error *catalog__add_scripts(struct catalog *catalog)
{
	char *dir __free = xasprintf("%s/shell", catalog->dir);
	struct dirent **entries;
	int nr_entries = scandir(dir, &entries, is_script, compare_names);
	struct error *err = NULL;

	if (nr_entries < 0)
		return error__from_errno(errno, "cannot list %s", dir);
	for (int i = 0; i < nr_entries; i++) {
		char *path __free = xasprintf("%s/%s", dir, entries[i]->d_name);

		err = err ?: catalog__add_script(catalog, path);
		free(entries[i]);
	}
	free(entries);
	return err;
}

struct error *catalog__load(struct catalog *catalog)
{
	TRY(catalog__add_unit_tests(catalog));
	TRY(catalog__find_dir(catalog));
	return catalog__add_scripts(catalog);
}

static void test_case__exit(struct test_case *test)
{
	free(test->name);
	free(test->description);
	free(test->script);
}

void catalog__exit(struct catalog *catalog)
{
	vec__for_each(test, &catalog->cases)
		test_case__exit(test);
	vec__exit(&catalog->cases);
	free(catalog->dir);
}

static bool test_case__matches(const struct test_case *test, char *const *words, size_t nr_words)
{
	for (size_t i = 0; i < nr_words; i++) {
		u64 number;

		if (text__to_u64(words[i], &number) ?
			    number == test->number :
			    text__equals(test->name, words[i]) || strcasestr(test->description, words[i]))
			return true;
	}
	return false;
}

static struct error *catalog__check_words(const struct catalog *catalog, char *const *words, size_t nr_words)
{
	for (size_t i = 0; i < nr_words; i++) {
		bool matched = false;

		vec__for_each(test, &catalog->cases)
			matched |= test_case__matches(test, words + i, 1);
		if (!matched)
			return error__hint(error__new("no test matches '%s'", words[i]),
					   "'perf test list' lists the tests.");
	}
	return NULL;
}

struct error *catalog__select(struct catalog *catalog, const struct args *wanted, const string_vec *skipped)
{
	size_t nr_kept = 0;

	TRY(catalog__check_words(catalog, wanted->argv, wanted->argc));
	TRY(catalog__check_words(catalog, skipped->at, skipped->nr));

	vec__for_each(test, &catalog->cases) {
		test->skipped_by_user = test_case__matches(test, skipped->at, skipped->nr);
		if (!wanted->argc || test_case__matches(test, wanted->argv, wanted->argc))
			catalog->cases.at[nr_kept++] = *test;
		else
			test_case__exit(test);
	}
	catalog->cases.nr = nr_kept;
	return NULL;
}

void catalog__list(const struct catalog *catalog, struct outbuf *out)
{
	vec__for_each(test, &catalog->cases)
		outbuf__printf(out, "%3u: %s\n", test->number, test->description);
}
