// The package gives its sources as its types, and they do not compile as a module. So package.json
// gives it another name, which has no types but these.
declare module '#constrainautor' {
  export default class Constrainautor {
    constructor(triangulation: object);
    constrainOne(from: number, to: number): number;
    isConstrained(edge: number): boolean;
  }
}
