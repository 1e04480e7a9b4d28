/** A guard's mind, which turns the latest clue into a place to go, and the legs that take it there. */
import { after, machine } from 'pincer';
import { remember } from 'pincer/operators';
import { drive, navigate, pedestrian } from 'pincer/steering';
import { pipe } from 'rxjs';
import { clue, guard, SPEEDS, type Clue, type Guard } from './cast.js';
import { duty, heeds } from './duties.js';
import { aheadOf, doorToBlock, hidingPlace } from './tactics.js';

/** The clue that a guard has in mind. */
type Lead = Clue | undefined;

const isNew = (self: Guard, lead: Lead): lead is Clue => lead?.time === self.world.time;
const sees = (self: Guard, lead: Lead) => isNew(self, lead) && lead.cause === 'sight';
const canFlank = (self: Guard, lead: Lead) =>
  isNew(self, lead) && lead.cause === 'shout' && doorToBlock(self, lead) !== undefined;
const isThere = (self: Guard) => self.distanceTo(self.goal) < 0.7;

/** The first transition that holds is taken. */
const onClue = { chase: sees, flank: canFlank, investigate: isNew };

const mind = machine('mind', {
  to: { duty: (_: Guard, lead: Lead) => !lead },
  states: {
    duty: { do: duty, to: onClue },
    investigate: { do: (_, lead) => lead?.at, to: { ...onClue, search: isThere } },
    search: {
      do: (self, lead) => (lead && isThere(self) ? hidingPlace(self, lead) : self.goal),
      to: onClue,
    },
    flank: {
      do: (self, lead) => (isNew(self, lead) && doorToBlock(self, lead)) || self.goal,
      to: { chase: sees, investigate: after(4) },
    },
    chase: {
      do: (_, lead) => lead && aheadOf(lead),
      to: { rest: after(4), search: (self, lead) => isThere(self) && !isNew(self, lead) },
    },
    rest: { do: (self) => self.position, to: { investigate: after(2.5) } },
  },
});

export const think = guard.does(({ mergeOn, decide, act }) =>
  pipe(
    mergeOn(clue),
    decide((self, input) => (clue.is(input) && heeds(self, input.data) ? input.data : null)),
    remember(7000),
    decide(mind),
    act((self, goal) => {
      self.goal = goal;
      self.doing = mind.stateOf(self) ?? 'duty';
    }),
  ),
);

const PACES = {
  duty: SPEEDS.patrol,
  investigate: SPEEDS.hurry,
  search: SPEEDS.hurry,
  flank: SPEEDS.chase,
  chase: SPEEDS.chase,
  rest: 0,
};
const legs = pedestrian({ maxSpeed: (self: Guard) => PACES[self.doing], timeGap: 0.1, maxTurn: 6 });

export const walk = guard.does(({ when, act }) =>
  pipe(
    act(
      drive(
        legs,
        navigate((self: Guard) => self.goal, { opens: true, tolerance: 0.3 }),
      ),
    ),
    when(isThere),
    act((self) => (self.heading += self.world.step)), // it looks about while it stands
  ),
);
