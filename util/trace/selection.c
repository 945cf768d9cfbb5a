// SPDX-License-Identifier: GPL-2.0
#include "util/trace/selection.h"

#include <fnmatch.h>
#include <regex.h>
#include <strings.h>

#include "lib/suggest.h"
#include "lib/text.h"
#include "util/event/parse.h"
#include "util/trace/decode/decode.h"

#define NAMES_HINT "Name calls as syscalls(2) does, or an event that 'perf list' shows."

/* A class is a bit of the rows, or a family of names. */
static const struct class
{
	const char *name;
	u16 bit;
	const char *pattern;
} classes[] = {
	{ "%file", CLASS_FILE },
	{ "%desc", CLASS_DESC },
	{ "%network", CLASS_NETWORK },
	{ "%net", CLASS_NETWORK },
	{ "%process", CLASS_PROCESS },
	{ "%signal", CLASS_SIGNAL },
	{ "%ipc", CLASS_IPC },
	{ "%memory", CLASS_MEMORY },
	{ "%creds", CLASS_CREDS },
	{ "%clock", CLASS_CLOCK },
	{ "%pure", CLASS_PURE },
	{ "%all", 0, "*" },
	{ "%stat", 0, "?(old)stat?(64)" },
	{ "%lstat", 0, "?(old)lstat?(64)" },
	{ "%fstat", 0, "@(?(old|new)fstat?(at)?(64)|statx)" },
	{ "%%stat", 0, "?(old|new)?([lf])stat?(at|x)?(64)" },
	{ "%statfs", 0, "statfs?(64)" },
	{ "%fstatfs", 0, "fstatfs?(64)" },
	{ "%%statfs", 0, "@(?(f)statfs?(64)|ustat)" },
};

static bool pattern__matches(const char *pattern, const char *name, const struct syscall_row *row)
{
	if (*pattern != '%')
		return !fnmatch(pattern, name, 0);
	array__for_each(class, classes) {
		if (text__equals(pattern, class->name))
			return class->pattern ? !fnmatch(class->pattern, name, FNM_EXTMATCH) :
						row->classes & class->bit;
	}
	return false;
}

/* A probe can start with a slash too, and has a colon after its file. */
static bool is_regex(const char *item)
{
	return *item == '/' && (!strchr(item, ':') || strstr(item, "[:"));
}

/* Adds the names that match, so that the expression is compiled only once. */
static struct error *add_matches(const char *expression, string_vec *patterns)
{
	size_t nr_before = patterns->nr;
	regex_t regex;
	char why[128];
	int failure = regcomp(&regex, expression, REG_EXTENDED | REG_NOSUB);

	if (failure) {
		regerror(failure, &regex, why, sizeof(why));
		return error__new("bad regular expression '%s': %s", expression, why);
	}
	for (const struct syscall_abi *const *abi = syscall_abis; *abi; abi++) {
		for (u32 number = 0; number < (*abi)->nr_names; number++) {
			const char *name = (*abi)->names[number];

			if (name && !regexec(&regex, name, 0, NULL, 0))
				vec__push(patterns, xstrdup(name));
		}
	}
	regfree(&regex);
	return patterns->nr > nr_before ? NULL : error__new("no system call matches '%s'", expression);
}

static struct error *unknown_class(const char *name)
{
	struct outbuf known __outbuf = {};

	array__for_each(class, classes)
		outbuf__printf(&known, " %s", class->name);
	return error__hint(error__new("unknown class '%s'", name), "The classes are:%s.",
			   outbuf__str(&known));
}

/* In any architecture, since a recording may come from another. */
static bool names_a_syscall(const char *pattern, struct suggestion *suggestion)
{
	for (const struct syscall_abi *const *abi = syscall_abis; *abi; abi++) {
		for (u32 number = 0; number < (*abi)->nr_names; number++) {
			const char *name = (*abi)->names[number];

			if (!name)
				continue;
			if (pattern__matches(pattern, name, syscall_row__find(name, (*abi)->arch)))
				return true;
			suggestion__consider(suggestion, name);
		}
	}
	return false;
}

/* Cuts a term nr=N out of an event's text, since only we know it. */
static struct error *take_limit(char *event, u64 *limit)
{
	char *terms = strchr(event, '/'),
	     *term = terms ? strstr(terms, "/nr=") ?: strstr(terms, ",nr=") : NULL;
	char *number __free = NULL;
	const char *end;

	if (!term)
		return NULL;
	number = xstrndup(term + 4, strcspn(term + 4, ",/"));
	if (!text__to_u64(number, limit) || !*limit)
		return error__new("nr=%s is not a whole number above 0", number);
	end = term + 4 + strlen(number);
	if (*term == '/' && *end == ',') {
		term++;
		end++;
	} else if (*term == '/' && *end == '/') {
		end++;
	}
	memmove(term, end, strlen(end) + 1);
	return NULL;
}

static struct error *selection__add_events(struct selection *selection, char *text, struct evlist *events)
{
	size_t first = evlist__nr(events);
	u64 limit = 0;

	TRY(take_limit(text, &limit));
	TRY(evlist__parse(events, text));
	for (size_t i = first; i < evlist__nr(events); i++)
		*vec__slot(&selection->event_limits, i) = limit;
	selection->has_events = true;
	return NULL;
}

static struct error *selection__add(struct selection *selection, char *item, bool is_negated,
				    struct evlist *events)
{
	struct suggestion suggestion = { .typed = item };
	char *class __free = xasprintf("%%%s", item);

	/* As in strace, a class may go without its '%'. */
	const char *pattern = names_a_syscall(item, &suggestion)		  ? item :
			      *item != '%' && names_a_syscall(class, &suggestion) ? class :
										    NULL;

	if (pattern) {
		vec__push(is_negated ? &selection->excluded : &selection->included, xstrdup(pattern));
		return NULL;
	}
	if (*item == '%')
		return unknown_class(item);
	if (strpbrk(item, ":/{") && !is_negated)
		return selection__add_events(selection, item, events);

	/* A plain word that is no event either was most likely meant to be a call. */
	if (!strpbrk(item, ":/{") && error__discard(selection__add_events(selection, item, events)))
		return suggestion__hint(
			&suggestion, "",
			error__hint(error__new("unknown system call '%s'", item), NAMES_HINT));
	if (is_negated)
		return error__hint(error__new("only system calls can be left out, not '%s'", item),
				   "Name the event before the '!', or in another -e.");
	return NULL;
}

/* Up to the first comma that is outside an event's terms and groups. */
static size_t item_length(const char *text)
{
	bool has_terms = text[strspn(text, "! ")] != '/', in_terms = false, in_group = false;
	size_t len;

	for (len = 0; text[len] && (text[len] != ',' || in_terms || in_group); len++) {
		in_terms ^= has_terms && text[len] == '/';
		in_group = text[len] == '{' || (in_group && text[len] != '}');
	}
	return len;
}

struct error *selection__parse(struct selection *selection, const char *text, struct evlist *events)
{
	size_t first_event = evlist__nr(events);
	bool is_negated = false;

	if (text__starts_with(text, "trace="))
		text += strlen("trace=");
	do {
		size_t len = event_text__probe_length(text) ?: item_length(text);
		char *copy __free = xstrndup(text, len);
		char *item = text__trim(copy);

		is_negated |= *item == '!';
		item += *item == '!';
		if (is_regex(item))
			TRY(add_matches(item + 1, is_negated ? &selection->excluded : &selection->included));
		else
			TRY(selection__add(selection, item, is_negated, events));
		text += len;
	} while (*text++);
	events->first_of_latest = first_event;
	return NULL;
}

struct error *signal__parse(const char *text, u32 *number)
{
	const char *bare = strncasecmp(text, "SIG", strlen("SIG")) ? text : text + strlen("SIG");
	u64 value = 0;

	for (const struct name *name = arg_signal.names; name->text; name++) {
		if (name->mask && !strcasecmp(name->text, bare))
			value = name->value;
	}
	if ((!value && !text__to_u64(bare, &value)) || !value || value > 64)
		return error__hint(error__new("unknown signal '%s'", text),
				   "Name it as kill -l does, or by its number.");
	*number = value;
	return NULL;
}

struct error *selection__parse_signals(struct selection *selection, const char *text)
{
	string_vec names __cleanup(string_vec__exit) = {};
	bool is_negated = *text == '!';
	u64 named = 0;
	u32 number = 1;

	text__split(text + is_negated, ",", &names);
	vec__for_each(name, &names) {
		if (text__equals(*name, "all")) {
			named = UINT64_MAX;
		} else if (!text__equals(*name, "none")) {
			TRY(signal__parse(*name, &number));
			named |= BIT(number - 1);
		}
	}
	selection->hidden_signals = is_negated ? named : ~named;
	return NULL;
}

static bool patterns__match(const string_vec *patterns, const struct syscall *call)
{
	vec__for_each(pattern, patterns) {
		if (call->name && pattern__matches(*pattern, call->name, call->row))
			return true;
	}
	return false;
}

bool selection__names(const struct selection *selection, const struct syscall *call)
{
	return !patterns__match(&selection->excluded, call) &&
	       (!selection->included.nr || patterns__match(&selection->included, call));
}

void selection__apply(const struct selection *selection, struct syscalls *syscalls)
{
	bool shows_descriptors = selection->paths.names.nr;

	syscalls__for_each(call, syscalls) {
		call->is_shown = selection__has_syscalls(selection) && selection__names(selection, call);
		shows_descriptors |= call->is_shown && (call->row->classes & (CLASS_DESC | CLASS_NETWORK));
	}
	syscalls__for_each(call, syscalls)
		call->is_followed = shows_descriptors && call->effect;
}

void selection__exit(struct selection *selection)
{
	string_vec__exit(&selection->included);
	string_vec__exit(&selection->excluded);
	vec__exit(&selection->event_limits);
	vec__exit(&selection->ignored_pids);
	path_filter__exit(&selection->paths);
}
