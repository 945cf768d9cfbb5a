// SPDX-License-Identifier: GPL-2.0
#include "lib/json.h"
#include "tests/test.h"

TEST(json_commas, "json: commas go between the values of arrays and objects")
{
	struct outbuf out __outbuf = {};
	struct json json = { .out = &out };

	json__begin_object(&json, NULL);
	json__begin_array(&json, "empty");
	json__end_array(&json);
	json__begin_array(&json, "items");
	json__unsigned(&json, NULL, UINT64_MAX);
	json__signed(&json, NULL, -1);
	json__begin_object(&json, NULL);
	json__end_object(&json);
	json__string(&json, NULL, NULL);
	json__end_array(&json);
	json__bool(&json, "last", true);
	json__end_object(&json);
	CHECK_STR(outbuf__str(&out),
		  "{\"empty\":[],\"items\":[18446744073709551615,-1,{},null],\"last\":true}");
}

TEST(json_strings, "json: a string of any bytes is valid, and cannot end a script")
{
	struct outbuf out __outbuf = {};

	outbuf__json_string(&out, "</script>\"a\\\n\xff caf\xc3\xa9");
	CHECK_STR(outbuf__str(&out), "\"\\u003c/script>\\\"a\\\\\\\\n\\\\xff caf\xc3\xa9\"");
}
