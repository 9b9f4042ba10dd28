# shellcheck shell=sh
# watch goes on through a port that returns under the same name with another GUID, as a replaced card does.
adapter add mlx5_0 fattree:4:2 --node node00001
start_watch

adapter remove mlx5_0
await events 'local-port-failed'
adapter add spare fattree:4:2 --node node00002
rdma dev set spare name mlx5_0
await events 'local-port-restored'
adapter change spare 'unplug leaf01:3'
await events 'link-removed.*leaf01 port 3'

stop_watch local-port-failed local-port-restored link-removed
