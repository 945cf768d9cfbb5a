// SPDX-License-Identifier: GPL-2.0
#include "util/event/parse.h"

#include <linux/hw_breakpoint.h>

#include "lib/escape.h"
#include "lib/text.h"
#include "util/event/hybrid.h"
#include "util/event/lookup.h"
#include "util/event/names.h"
#include "util/event/qualifiers.h"
#include "util/event/tracefs.h"
#include "util/event/vendor.h"

#define PUNCTUATION ",:/{}= \t\n"
#define NAME_ENDS ",/{} \t\n"
#define BREAKPOINT_PREFIX "mem:"

/* A glob copies its terms and its modifiers to each of thousands of events. */
#define MAX_EVENT_LENGTH 8192
#define MAX_MODIFIERS 64

/* As many as a recording may have. */
#define MAX_EVENTS 65536

/* The one length that the kernel takes for a breakpoint on an instruction. */
#ifdef __aarch64__
#define CODE_BREAKPOINT_LENGTH 4
#else
#define CODE_BREAKPOINT_LENGTH sizeof(long)
#endif

struct event_parser {
	struct event_lookup lookup;
	const char *text, *next;
};

static void event_parser__exit(struct event_parser *parser)
{
	pmus__exit(&parser->lookup.pmus);
}

/* Puts the text, with a mark under `at`, before the error's hint. Passes NULL through. */
static struct error *parser__blame(const struct event_parser *parser, const char *at, struct error *err)
{
	struct outbuf picture __outbuf = {};
	size_t column;

	if (!err)
		return NULL;
	outbuf__escaped_bytes(&picture, parser->text, at - parser->text);
	column = picture.len;
	outbuf__escaped(&picture, at);
	outbuf__printf(&picture, "\n%*s^", (int)column, "");
	if (err->hint)
		outbuf__printf(&picture, "\n%s", err->hint);
	return error__hint(err, "%s", outbuf__str(&picture));
}

static struct error *parser__expected(const struct event_parser *parser, const char *what)
{
	return parser__blame(parser, parser->next, error__new("expected %s", what));
}

static void parser__skip_spaces(struct event_parser *parser)
{
	parser->next += strspn(parser->next, " \t\n");
}

static bool parser__accept(struct event_parser *parser, char punctuation)
{
	bool found = *parser->next == punctuation;

	parser->next += found;
	return found;
}

/* Takes the text up to any of `stops`, which may be none at all. The caller frees it. */
static char *parser__word(struct event_parser *parser, const char *stops)
{
	size_t len = strcspn(parser->next, stops);

	parser->next += len;
	return xstrndup(parser->next - len, len);
}

static struct error *parser__value(struct event_parser *parser, char **value)
{
	bool quoted = parser__accept(parser, '\'');

	*value = parser__word(parser, quoted ? "'" : ",/");
	if (!**value)
		return parser__expected(parser, "a value");
	return quoted && !parser__accept(parser, '\'') ? parser__expected(parser, "a closing quote") : NULL;
}

static struct error *parser__term(struct event_parser *parser, struct event_term *term)
{
	parser__skip_spaces(parser);
	term->at = parser->next;
	term->name = parser__word(parser, PUNCTUATION);
	if (!*term->name)
		return parser__expected(parser, "a term, such as period=1000");
	return parser__accept(parser, '=') ? parser__value(parser, &term->value) : NULL;
}

static struct error *parser__terms(struct event_parser *parser, struct event_spec *spec)
{
	const char *inside = parser->next + 1;

	spec->has_slashes = parser__accept(parser, '/');
	if (!spec->has_slashes)
		return NULL;
	for (bool more = *parser->next != '/'; more; more = parser__accept(parser, ','))
		TRY(parser__term(parser, vec__add(&spec->terms)));
	spec->terms_text = xstrndup(inside, parser->next - inside);
	return parser__accept(parser, '/') ? NULL : parser__expected(parser, "',' or a closing '/'");
}

/* They apply to the events from `first` to the end of the list. */
static struct error *parser__modifiers(struct event_parser *parser, size_t first)
{
	bool announced = parser__accept(parser, ':');
	const char *end = parser->next + strcspn(parser->next, PUNCTUATION);

	if (announced && parser->next == end)
		return parser__expected(parser, "modifiers, such as u or k");
	if (end - parser->next > MAX_MODIFIERS)
		return error__new("there are more than %d modifiers", MAX_MODIFIERS);
	for (; parser->next < end; parser->next++) {
		evlist__for_each_from(evsel, parser->lookup.evlist, first)
			TRY(parser__blame(parser, parser->next, evsel__apply_modifier(evsel, *parser->next)));
	}
	return NULL;
}

static struct error *parser__number(struct event_parser *parser, const char *what, u64 *number)
{
	const char *start = parser->next;
	char *word __free = parser__word(parser, PUNCTUATION);

	return text__to_u64(word, number) ? NULL :
					    parser__blame(parser, start, error__new("expected %s", what));
}

/* Takes a colon and some of r, w and x, if that is what follows. */
static struct error *parser__access(struct event_parser *parser, u32 *access)
{
	const char *letters = parser->next + 1;
	size_t len = *parser->next == ':' ? strspn(letters, "rwx") : 0;

	*access = len ? 0 : HW_BREAKPOINT_RW;
	for (size_t i = 0; i < len; i++)
		*access |= letters[i] == 'r' ? HW_BREAKPOINT_R :
			   letters[i] == 'w' ? HW_BREAKPOINT_W :
					       HW_BREAKPOINT_X;
	if (*access > HW_BREAKPOINT_X)
		return parser__blame(parser, letters,
				     error__new("a breakpoint watches either data (r, w) or code (x)"));
	if (len)
		parser->next = letters + len;
	return NULL;
}

static struct error *parser__breakpoint(struct event_parser *parser, struct perf_event_attr *attr)
{
	u64 address = 0, length = 0;

	parser->next += strlen(BREAKPOINT_PREFIX);
	TRY(parser__number(parser, "an address, such as 0x601040", &address));
	if (parser->next[0] == '/' && parser->next[1] >= '0' && parser->next[1] <= '9') {
		const char *at = ++parser->next;

		TRY(parser__number(parser, "a length in bytes", &length));
		if (!length)
			return parser__blame(parser, at, error__new("a breakpoint cannot be 0 bytes long"));
	}
	*attr = (struct perf_event_attr){ .type = PERF_TYPE_BREAKPOINT, .bp_addr = address };
	TRY(parser__access(parser, &attr->bp_type));
	attr->bp_len = length					?:
			       attr->bp_type == HW_BREAKPOINT_X ? CODE_BREAKPOINT_LENGTH :
								  HW_BREAKPOINT_LEN_4;
	return NULL;
}

/* A second colon that no vendor's name accounts for can only lead to modifiers. */
static bool has_bad_modifiers(const char *name)
{
	return strchr(name, ':') != strrchr(name, ':') && !strstr(name, "::") &&
	       !vendor__encode(name, NULL, &(struct perf_event_attr){});
}

/* A tracepoint's or a vendor's name has colons in it. What follows the last is left if it is modifiers. */
static void parser__skip_name(struct event_parser *parser)
{
	const char *start = parser->next;
	char *first __free = xstrndup(start, strcspn(start, PUNCTUATION));
	char *whole __free = parser__word(parser, NAME_ENDS);
	const char *colon = strrchr(whole, ':');

	if (!*first || !colon || attr__from_name(&(struct perf_event_attr){}, first))
		parser->next = start + strlen(first);
	else if (!colon[1] || modifiers__are_known(colon + 1) || has_bad_modifiers(whole))
		parser->next = start + (colon - whole);
}

static struct error *parser__probe(struct event_parser *parser, const char *text)
{
	string_vec tracepoints __cleanup(string_vec__exit) = {}, names __cleanup(string_vec__exit) = {};
	struct evlist *evlist = parser->lookup.evlist;

	if (!evlist->probes)
		return error__new("a probe cannot be used here");
	TRY(evlist->probes->make(evlist->probes, text, &tracepoints, &names));
	for (size_t i = 0; i < tracepoints.nr; i++) {
		TRY(event_lookup__add_tracepoints(
			&parser->lookup,
			&(struct event_spec){ .name = tracepoint__to_name(tracepoints.at[i]) }));
		evsel__set_name(vec__last(&evlist->evsels), names.at[i]);
	}
	return NULL;
}

/* With one colon in it, a name is a tracepoint's unless only the vendor knows it. */
static struct error *parser__look_up(struct event_parser *parser, const struct event_spec *spec)
{
	const char *colon = strchr(spec->name, ':');
	struct error *err;

	if (!colon || strchr(colon + 1, ':'))
		return event_lookup__add(&parser->lookup, spec);
	err = event_lookup__add_tracepoints(&parser->lookup, spec);
	if (err && text__starts_with(spec->name, "sdt_") && parser->lookup.evlist->probes) {
		error__delete(err);
		return parser__probe(parser, spec->name);
	}
	if (!err || !vendor__encode(spec->name, NULL, &(struct perf_event_attr){}))
		return err;
	error__delete(err);
	return event_lookup__add(&parser->lookup, spec);
}

/* An event is called what it was written as. */
static void evsel__append_to_name(struct evsel *evsel, const char *modifiers, size_t len)
{
	bool drops_colon = *modifiers == ':' && text__ends_with(evsel->name, "/");

	if (evsel->request.has_name)
		return;
	replace_string(&evsel->name,
		       xasprintf("%s%.*s", evsel->name, (int)(len - drops_colon), modifiers + drops_colon));
	if (evsel->request.sum_name)
		replace_string(&evsel->request.sum_name,
			       xasprintf("%s%.*s", evsel->request.sum_name, (int)len, modifiers));
}

size_t event_text__probe_length(const char *text)
{
	bool is_quoted = false;
	size_t len = 0;

	if (!text__starts_with(text, "uprobe:") && !text__starts_with(text, "kprobe:"))
		return 0;
	for (int depth = 0; text[len] && (depth > 0 || is_quoted || !strchr(",}", text[len])); len++) {
		is_quoted ^= text[len] == '"';
		depth += strchr("(<{", text[len]) ? 1 : depth && strchr(")>}", text[len]) ? -1 : 0;
	}
	return len;
}

static struct error *parser__event(struct event_parser *parser)
{
	struct event_spec spec __cleanup(event_spec__exit) = {};
	struct event_lookup *lookup = &parser->lookup;
	size_t first = evlist__nr(lookup->evlist);
	struct perf_event_attr breakpoint = {};
	const char *start, *modifiers;
	struct error *err;

	parser__skip_spaces(parser);
	start = parser->next;
	parser->next += event_text__probe_length(start);
	if (parser->next > start) {
		spec.name = xstrndup(start, parser->next - start);
		return parser__probe(parser, spec.name);
	}
	if (text__starts_with(start, BREAKPOINT_PREFIX))
		TRY(parser__breakpoint(parser, &breakpoint));
	else
		parser__skip_name(parser);
	if (parser->next == start)
		return parser__expected(parser, "an event");
	spec.name = xstrndup(start, parser->next - start);
	TRY(parser__terms(parser, &spec));
	if (parser->next - start > MAX_EVENT_LENGTH)
		return error__new("an event with its terms is longer than %d bytes", MAX_EVENT_LENGTH);

	err = breakpoint.bp_type ? event_lookup__add_attr(lookup, &spec, &breakpoint) :
				   parser__look_up(parser, &spec);
	TRY(parser__blame(parser, lookup->fault ?: start, err));
	modifiers = parser->next;
	TRY(parser__modifiers(parser, first));
	evlist__for_each_from(evsel, lookup->evlist, first)
		evsel__append_to_name(evsel, modifiers, parser->next - modifiers);
	parser__skip_spaces(parser);
	return NULL;
}

static struct error *parser__counted_event(struct event_parser *parser)
{
	TRY(parser__event(parser));
	return evlist__nr(parser->lookup.evlist) > MAX_EVENTS ?
		       error__new("there are more than %d events", MAX_EVENTS) :
		       NULL;
}

static struct error *parser__group(struct event_parser *parser)
{
	char *name __free = parser__word(parser, PUNCTUATION);
	size_t first = evlist__nr(parser->lookup.evlist);

	parser__accept(parser, '{');
	do {
		TRY(parser__counted_event(parser));
	} while (parser__accept(parser, ','));
	if (!parser__accept(parser, '}'))
		return parser__expected(parser, "',' or '}'");
	if (*parser->next == ':')
		TRY(parser__modifiers(parser, first));
	evlist__group_by_pmu(parser->lookup.evlist, first, *name ? name : NULL);
	return NULL;
}

struct error *evlist__parse(struct evlist *evlist, const char *text)
{
	struct event_parser parser __cleanup(
		event_parser__exit) = { .lookup.evlist = evlist, .text = text, .next = text };

	evlist->first_of_latest = evlist__nr(evlist);
	do {
		parser__skip_spaces(&parser);
		if (parser.next[strcspn(parser.next, PUNCTUATION)] == '{')
			TRY(parser__group(&parser));
		else
			TRY(parser__counted_event(&parser));
		parser__skip_spaces(&parser);
	} while (parser__accept(&parser, ','));
	return *parser.next ? parser__expected(&parser, "',' or the end") : NULL;
}

struct error *option__events(void *field, const char *arg, bool negated __maybe_unused)
{
	return evlist__parse(field, arg);
}
