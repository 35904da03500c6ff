#!/usr/bin/env bash
# Checks that includes run one way. A folder may include itself, and those on its line below.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

data='snapshot text'
machine="arch os jni perfdata $data"
jvm="hotspot mark $machine"
declare -A allowed=(
    [core]="advice allocations collections liveness publish sampling threads $jvm"
    [publish]="advice $jvm"
    [placement]="advice $jvm"
    [liveness]="advice allocations scan survey waste $jvm"
    [memory]="advice $jvm"
    [scan]=$jvm
    [survey]="waste $jvm"
    [waste]="advice $jvm"
    [sampling]="threads $jvm"
    [pins]="threads $jvm"
    [natives]="threads $jvm"
    [allocations]="threads $jvm"
    [collections]=$jvm
    [threads]=$jvm
    [hotspot]=$jvm
    [mark]=$machine
    [os]=$machine
    [arch]=$machine
    [advice]=$data
    [snapshot]=text
    [text]=snapshot
    [jni]=''
    [perfdata]=''
)

status=0
while IFS=: read -r file line text; do
    from=${file#agent/} from=${from%%/*}
    to=${text#*\"} to=${to%%/*}
    if [[ $to != "$from" && " ${allowed[$from]:-} " != *" $to "* ]]; then
        echo "$file:$line: $from/ may not include $to/"
        status=1
    fi
done < <(grep -rnE '^#include "[^"]+/' agent jni perfdata)
exit $status
