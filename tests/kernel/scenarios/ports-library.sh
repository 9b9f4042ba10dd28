# shellcheck shell=sh
# A host with a port of each kind, for test-ports.c. The names give no hint, and the unfit ports sort first.
adapter add aopa fattree:4:2 --omni-path --node node00001
adapter add bare fattree:4:2 --planes 2 --smi unmade --no-smi --node node00002
adapter add ibp59s0f0v0 fattree:4:2 --virtual --node node00003
adapter add mlx4_0 fattree:4:2 --ports 2 --node node00004
adapter unplug mlx4_0:1
adapter add xdr0 fattree:4:2 --planes 3 --smi a_smi --node node00005
soft-roce add

test-ports
