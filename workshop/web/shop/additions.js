// The rules that the menu adds to a file. Tab goes from one `${N:field}` to the next.

/** @type {Record<string, string>} */
export const ADDITIONS = {
  "A piece that steps": '[pieces.${1:guard}]\nmoves = ["${2:step any way}"]',
  "A piece that slides": '[pieces.${1:lancer}]\nmoves = ["${2:slide forward up to 2}"]',
  "A piece that leaps": '[pieces.${1:horse}]\nmoves = ["${2:leap 2x1}"]',
  "Pieces in hand, to place":
    '[hands]\npieces = "${1:2S}"    # how many of each letter; S* for no end of them',
  "Captures are forced": "[captures]\nforced = true",
  "A die picks the piece":
    '[dice]\nfaces = ["${1:any}", "${2:any}", "${3:any}"]    # names of pieces\nstuck = "any"',
  "Win by reaching a place":
    '[endings.${1:arrival}]\nwhen = "reach"\nregion = "${2:last rank}"\ncount = ${3:1}',
  "Win by making a row": '[endings.${1:in-a-row}]\nwhen = "row"\ncount = ${2:4}',
  "Win by capturing":
    '[endings.${1:wiped-out}]\nwhen = "extinction"\ncount = ${2:0}    # a player with so few pieces loses',
  "Win by joining two edges":
    '[endings.${1:joined}]\nif = "connects(group(here), ${2:near}, ${3:far})"\nside = "mover"\n\n' +
    '[regions.${2:near}]\nwhite = "first rank"\nblack = "first file"\n\n' +
    '[regions.${3:far}]\nwhite = "last rank"\nblack = "last file"',
  "The pie rule": "pie = true    # after the first turn, the other player may swap sides",
  "A limit on turns": '[endings.${1:time-up}]\nwhen = "length"\ncount = ${2:60}\nresult = "${3:draw}"',
};
