// SPDX-License-Identifier: GPL-2.0
#include "lib/ini.h"
#include "lib/outbuf.h"
#include "lib/unicode.h"
#include "tests/test.h"

static void check_settings(const char *text, const char *expected)
{
	struct config config __cleanup(config__exit) = {};
	struct outbuf listing __outbuf = {};

	CHECK_OK(ini__parse(text, "f", &config));
	vec__for_each(setting, &config.settings)
		outbuf__printf(&listing, "%s %s=%s|", setting->origin, setting->key, setting->value);
	CHECK_STR(outbuf__str(&listing), expected);
}

TEST(ini_forms, "config: line ends, letter case, quotes, comments and continued lines")
{
	static const char *const cases[][2] = {
		{ "[a]\nb = 1\n", "f:2 a.b=1|" },
		{ "# x\r\n\r\n[ A ]\r\n\tB=Text \r\n", "f:4 a.b=Text|" },
		{ "[a]\rb=1\rc=2", "f:2 a.b=1|f:3 a.c=2|" },
		{ "[a] b=1 ; x\nc # y\nd =", "f:1 a.b=1|f:2 a.c=true|f:3 a.d=|" },
		{ "[a]\n\xc2\xa0 b\xc2\xa0= x \t y\xc2\xa0\n", "f:2 a.b=x y|" },
		{ "[a]\nb = \" x # \\\"y\\\" \"z\\t\n", "f:2 a.b= x # \"y\" z\t|" },
		{ "[a]\nb = x,\\\r\ny \\\n  z\nc=1", "f:2 a.b=x,y z|f:5 a.c=1|" },
		{ "[a \"B c\"]\nd=1", "f:2 a.B c.d=1|" },
		{ "[a]\nb_c=1\n[A]\nB-C=2", "f:4 a.b-c=2|" },
	};

	array__for_each(pair, cases)
		check_settings((*pair)[0], (*pair)[1]);
}

TEST(ini_errors, "config: a bad line is named")
{
	static const char *const cases[][2] = {
		{ "b=1", "f:1: this setting is in no [section]" },
		{ "[a]\r\n\r\nb: 1", "f:3: this line makes no sense" },
		{ "[a]\n= 1", "f:2: this line makes no sense" },
		{ "\n[a\nb=1", "f:2: a section's name must end with ]" },
		{ "[]", "f:1: a section needs a name" },
		{ "[a]\nb=\"x\nc=1", "f:2: a quote is not closed" },
		{ "[a]\nb=\"x", "f:2: a quote is not closed" },
		{ "[a]\nb=\\q", "f:2: a backslash" },
		{ "[a]\nb=\\", "f:2: a backslash" },
	};
	struct config config __cleanup(config__exit) = {};

	array__for_each(pair, cases)
		CHECK_FAILS(ini__parse((*pair)[0], "f", &config), (*pair)[1]);
}

TEST(ini_set, "config: setting a key changes nothing else")
{
	static const char *const cases[][2] = {
		{ "", "[a]\n\tb = new\n" },
		{ "# mine", "# mine\n[a]\n\tb = new\n" },
		{ "[A]\r\n  B=old  # why\r\n", "[A]\r\n  B=new  # why\r\n" },
		{ "[a]\r\n  c=1 ; why\r\n\r\n# d\r\n[d]\r\n",
		  "[a]\r\n  c=1 ; why\r\n  b = new\r\n\r\n# d\r\n[d]\r\n" },
		{ "[a]\nb=1\n[a]\nb=x\\\ny\nc=1\n", "[a]\nb=1\n[a]\nb=new\nc=1\n" },
		{ "[a]\nb # on\n", "[a]\nb = new # on\n" },
		{ "[a][c]\n", "[a][c]\n[a]\n\tb = new\n" },
		{ "[a]\nc=1\\\n", "[a]\nc=1\\\n\nb = new\n" },
		{ "[c]\nd=1\\\n", "[c]\nd=1\\\n\n[a]\nb = new\n" },
	};

	array__for_each(pair, cases) {
		char *text __free = xstrdup((*pair)[0]);

		CHECK_OK(ini__set(&text, "f", "a.b", "new"));
		CHECK_STR(text, (*pair)[1]);
	}
}

TEST(ini_round_trip, "config: any value that is set reads back")
{
	static const char alphabet[] = "a \t\n\"\\#;=[";
	char *text __free = xstrdup("");

	for (int round = 0; round < 2000; round++) {
		struct config config __cleanup(config__exit) = {};
		char key[] = { "st"[test__random(2)], '.', "xyz"[test__random(3)], '\0' }, value[6] = {};

		for (u64 len = test__random(sizeof(value)); len--;)
			value[len] = alphabet[test__random(strlen(alphabet))];
		CHECK_OK(ini__set(&text, "f", key, value));
		CHECK_OK(ini__parse(text, "f", &config));
		CHECK_STR(config__find(&config, key)->value, value);
	}
}

static struct error *read_bytes(const char *bytes, size_t size)
{
	char *text __free = NULL;

	test__write_file("f", bytes, size - 1);
	TRY(unicode__read_file("f", &text));
	CHECK_STR(text, "a\xc3\xa9");
	return NULL;
}

#define READ(bytes) read_bytes(bytes, sizeof(bytes))

TEST(unicode_files, "config: UTF-16 and byte order marks read as plain UTF-8")
{
	CHECK_OK(READ("\357\273\277a\303\251"));
	CHECK_OK(READ("\377\376a\0\351\0"));
	CHECK_OK(READ("\376\377\0a\0\351"));
	CHECK_OK(READ("a\0\351\0"));
	CHECK_FAILS(READ("\377\376a\0\351"), "not plain text");
	CHECK_FAILS(READ("abc\0d"), "not plain text");
}
