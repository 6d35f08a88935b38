#!/bin/sh
# Stands in for the Slurm command whose name links to it. The files beside that link record its arguments and hold its answer.
printf '%s\n' "$@" >>"$0.calls"
if [ -e "$0.fails" ]; then
  cat "$0.fails" >&2
  exit 1
fi
case $0 in
*/sbatch) grep -c '^--parsable$' "$0.calls" ;;
*) [ ! -e "$0.says" ] || cat "$0.says" ;;
esac
