/** The level, and the places in it. A tile is a metre wide. */
import { level } from 'pincer';

/**
 * `#` is a wall, `+` a door, `*` a gem, `c` a clock and `E` an exit. The digits are the stops of the
 * guards' round, and `h` is a further post in the hall.
 */
const PLAN = `
###############################
#.......#.............#.......#
#.*.....+..#...*...#..+.....*.#
#.......#.............#.......#
#....1..#..#...2...#..#..3....#
#c......#.............#......c#
###+########+#####+########+###
#.............................#
#.....##...............##.....#
E..8..##..h..c###c..h..##..4..E
#.....##...............##.....#
#.............................#
###+########+#####+########+###
#c......#.............#......c#
#....7..#..#...6...#..#..5....#
#.......#.............#.......#
#.*.....+..#...*...#..+.....*.#
#.......#.............#.......#
###############################`;

export const museum = level(PLAN, { legend: { '*cEh12345678': 'floor' } });

export const FLOOR = museum.centresOf();
export const EXITS = museum.centresOf('E');
export const ROUND = [...'12345678'].flatMap((stop) => museum.centresOf(stop));
export const HALL = [...'8h4'].flatMap((mark) => museum.centresOf(mark));
