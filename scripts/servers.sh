#!/usr/bin/env bash
# Installs, starts and stops the servers that test/servers and bench/sql.ts use. All listen on 127.0.0.1 only.
#
#   scripts/servers.sh install
#   scripts/servers.sh start|stop [postgres|trino|coordinator|worker-1|worker-2]...   (default: all)
#   scripts/servers.sh run COMMAND...                                                 (start, run, stop)
set -euo pipefail

home=${FALL_LINE_SERVERS:-/tmp/fall-line-servers-$(id -u)}
postgres_port=54329
trino_port=18080
trino_version=434
# Java's optimising compiler costs a short run more than it saves. TRINO_COMPILER_LEVEL=4 turns it on.
compiler_level=${TRINO_COMPILER_LEVEL:-1}

fail() { echo "$*" >&2; exit 1; }
is_root() { [ "$(id -u)" = 0 ]; }

mkdir -p "$home"
[ -O "$home" ] || fail "$home belongs to another user. Set FALL_LINE_SERVERS to a folder of your own."
chmod 755 "$home"

from_conda_forge() {
  command -v micromamba >/dev/null || fail "Installing $2 needs micromamba: https://mamba.readthedocs.io"
  micromamba create --quiet --yes --prefix "$home/$1" --override-channels --channel conda-forge "$2"
}

postgres_programs() {
  local found
  found=$(ls -d "$home"/postgresql/bin/initdb /usr/lib/postgresql/*/bin/initdb 2>/dev/null | sort -V | tail -1) || true
  [ -n "$found" ] && dirname "$found"
}

install_postgres() {
  postgres_programs >/dev/null && return
  if is_root && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes postgresql
  else
    from_conda_forge postgresql postgresql
  fi
}

install_trino() {
  [ -x "$home/trino/bin/trino-server" ] || from_conda_forge trino "trino-server=$trino_version"
}

# PostgreSQL refuses to run as root.
postgres_run() {
  local program
  program=$(postgres_programs)/$1
  shift
  if is_root; then (cd / && runuser -u nobody -- "$program" "$@"); else "$program" "$@"; fi
}

postgres_is_up() { [ -d "$home/postgres/data" ] && postgres_run pg_ctl status -D "$home/postgres/data" >/dev/null; }

start_postgres() {
  install_postgres
  postgres_is_up && return
  local folder=$home/postgres
  rm -rf "$folder"
  mkdir "$folder"
  echo fall-line-secret >"$folder/password"
  if is_root; then chown -R nobody "$folder"; fi
  postgres_run initdb -D "$folder/data" --username tester --pwfile "$folder/password" --auth scram-sha-256 \
    --encoding UTF8 --no-locale --no-sync >/dev/null
  postgres_run pg_ctl start --silent -D "$folder/data" --log "$folder/log" \
    -o "-p $postgres_port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
}

stop_postgres() {
  if postgres_is_up; then postgres_run pg_ctl stop --silent -D "$home/postgres/data" --mode immediate; fi
  rm -rf "$home/postgres"
}

# The id in a node's file counts only while that process is still the node.
node_id() {
  local id
  id=$(cat "$home/$1/pid" 2>/dev/null) && grep -qaF "$home/$1/" "/proc/$id/cmdline" 2>/dev/null && echo "$id"
}

start_node() {
  install_trino
  node_id "$1" >/dev/null && return
  local folder=$home/$1 server=$home/trino/opt/trino-server number=0 plugin
  [ "$1" = coordinator ] || number=${1#worker-}
  rm -rf "$folder"
  mkdir -p "$folder/etc/catalog" "$folder/plugin"
  for plugin in tpch memory; do ln -s "$server/plugin/$plugin" "$folder/plugin/"; done
  echo connector.name=tpch >"$folder/etc/catalog/tpch.properties"
  printf '%s\n' connector.name=memory memory.max-data-per-node=1GB >"$folder/etc/catalog/memory.properties"
  {
    echo "http-server.http.port=$((trino_port + number))"
    echo "discovery.uri=http://127.0.0.1:$trino_port"
    echo http-server.log.enabled=false
    if [ "$number" = 0 ]; then
      # By default Trino waits for minutes on a worker that has gone.
      printf '%s\n' coordinator=true node-scheduler.include-coordinator=false query.remote-task.max-error-duration=5s
    else
      echo coordinator=false
    fi
  } >"$folder/etc/config.properties"
  (
    cd "$folder"
    nohup "$home/trino/bin/java" -Xmx3G -XX:+UseG1GC -XX:+ExitOnOutOfMemoryError -Djdk.attach.allowAttachSelf=true \
      -XX:TieredStopAtLevel="$compiler_level" -XX:ReservedCodeCacheSize=512M \
      -Dfile.encoding=UTF-8 -Dconfig="$folder/etc/config.properties" -Dplugin.dir="$folder/plugin" \
      -Dnode.environment=test -Dnode.id="$1" -Dnode.bind-ip=127.0.0.1 -Dnode.internal-address=127.0.0.1 \
      -cp "$server/lib/*" io.trino.server.TrinoServer >log 2>&1 </dev/null &
    echo $! >pid
  )
}

await_node() {
  for _ in $(seq 360); do
    sleep 0.5
    grep -q "SERVER STARTED" "$home/$1/log" && return
    node_id "$1" >/dev/null || break
  done
  tail -30 "$home/$1/log" >&2
  fail "Trino's $1 did not start."
}

stop_node() {
  local id
  id=$(node_id "$1") || return 0
  kill -KILL "$id"
  while node_id "$1" >/dev/null; do sleep 0.1; done
}

# Runs `VERB_postgres` or `VERB_node NAME` for each server named.
each() {
  local verb=$1 name
  shift
  [ $# -gt 0 ] || set -- postgres trino
  for name; do
    case $name in
      postgres) [ "$verb" = await ] || "${verb}_postgres" ;;
      trino) each "$verb" coordinator worker-1 worker-2 ;;
      coordinator | worker-[12]) "${verb}_node" "$name" ;;
      *) fail "There is no server called $name." ;;
    esac
  done
}

start() { each start "$@"; each await "$@"; }

case ${1:-} in
  install) install_postgres; install_trino ;;
  start) start "${@:2}" ;;
  stop) each stop "${@:2}" ;;
  run) trap 'each stop' EXIT; start; "${@:2}" ;;
  *) fail "Usage: $0 install | start [SERVER]... | stop [SERVER]... | run COMMAND..." ;;
esac
