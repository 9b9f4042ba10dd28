# shellcheck shell=sh
# The engine's general services and the way from a path to a connection, over soft-RoCE.
soft-roce add
test-soft-roce
