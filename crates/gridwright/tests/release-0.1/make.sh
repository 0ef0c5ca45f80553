#!/usr/bin/env bash
# How these files were written, with the command of release 0.1 (commit 2f0e8cc) on the path.
# They stand for what users have stored, so they are never written again. A new release gets a new folder.
set -euo pipefail

gridwright town generate --rows 3 --columns 4 --queue 14 --seed 11 > small.game
gridwright ghosts generate --width 9 --height 7 --cases 2 --seed 11 > two.maze
gridwright ghosts generate --shape halls --width 10 --height 8 --as-map --seed 11 > hall.map
gridwright ghosts generate --map hall.map --agents 6 --seed 11 > hall.scen

gridwright town solve small.game > small.plan
gridwright town solve small.game --json > small.json
gridwright town solve small.game --json --node-limit 0 > stopped.json
gridwright ghosts solve two.maze --json > two.jsonl
for format in moves lacam eecbs; do
    gridwright ghosts solve --map hall.map --scen hall.scen --format $format > hall.$format
done

jobs=(small.game two.maze hall.scen --agents 2,6,7 --node-limit 1e7 --threads 1)
gridwright batch "${jobs[@]}" -o whole
for shard in 1/2 2/2; do gridwright batch "${jobs[@]}" -o sharded --shard $shard; done

# A line for each command: its flags, and the names that they take.
for command in {ghosts,town}\ {solve,check,view,play,generate,validate,stress} batch completions man; do
    echo "$command:" $(gridwright $command --help | grep -oP '^ +(-\w, )?--[\w-]+|^ +- \K[\w-]+(?=:)' | tr -d ,)
done > flags.txt
