#!/bin/sh
# Every kind of arithmetic and sorting that shapes a picture, on the sample art, so that two builds
# can be compared. PICTURE and SPRITES give it other art. Usage: jobs.sh PROGRAM OUTPUT_DIR
set -eu

program=$1
sample=$(cd "$(dirname "$0")/../sample" && pwd)
sprites=${SPRITES:-$sample/sprites}
scene=$sample/waterfall.png
mkdir "$2"
cd "$2"

palut() {
    "$program" "$@" --quiet
}

palut extract-palette -o base.png "$sample/sprites"
palut build-lut --from base.png --to "$sample/red.png" -o exact.png
for mode in smooth ramp; do
    palut build-lut --from base.png --to "$sample/red.png" --mode "$mode" --layout strip --size 64 -o "$mode.png"
done
for mode in exact smooth ramp; do
    palut apply-lut --lut "$mode.png" -d "$mode" "$sprites"
done
palut build-lut --hue 40 --saturation 1.2 --tint '#ff8800:0.2' --size 17 -o grade.cube
palut convert-lut --layout strip --size 32 -o grade.png grade.cube
picture=${PICTURE:-grade.png}
palut apply-lut --lut grade.cube --strength 0.7 -o graded.png "$picture"

palut extract-palette --colors 24 -o reduced.gpl "$picture"
palut extract-palette --colors 200 -o many.gpl "$picture"
for dither in none floyd atkinson bayer4; do
    palut apply-palette -p reduced.gpl --dither "$dither" -o "$dither.png" "$picture"
done
for order in luma ramps; do
    palut convert-palette --sort "$order" -o "$order.hex" many.gpl
done

for order in proximity color count size; do
    palut reorder-indices --by "$order" -o "by-$order.png" "$scene"
done
palut build-cycle --auto --ranges-out falls.ranges -o falls.png "$scene"
palut render-cycle -o falls.gif falls.png
palut build-cycle --flow 35=48x48+40+20 --bend --flow out=32x32+0+0 -o flow.png "$scene"
palut render-cycle -o flowing.png flow.png
palut build-cycle --fit --colors 64 -o fit.png flowing.png
palut convert-image -o falls.lbm falls.png
palut build-ramp -o ramp-texture.png --channels r -p base.png
palut pack-indices -o packed.png --palette-out packed-palette.png falls.png
palut preview -o preview.png "$scene"
palut inspect --json falls.png >falls.json
