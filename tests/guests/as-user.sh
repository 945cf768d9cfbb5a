#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# as-user COMMAND...: in a guest, runs the command as an ordinary user, in a new home.
set -e
HOME=$(mktemp -d)
chown 1000:1000 "$HOME"
cd "$HOME"
exec setpriv --reuid 1000 --regid 1000 --clear-groups "$@"
