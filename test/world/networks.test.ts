import Graph from 'graphology';
import { graph, kind, links, networks, oneOf, Random, reference, vec2 } from 'pincer';
import { describe, expect, test } from 'vitest';
import { start } from '../helpers.js';

const pairsOf = (maker, count, seed = 1) => [...maker(count, new Random(seed))];

/** The pairs as a graphology graph, which refuses a repeated link and a link to oneself. */
function simple(maker, count, type = 'undirected') {
  const made = new Graph({ type, allowSelfLoops: false });
  for (let i = 0; i < count; i++) made.addNode(i);
  for (const [from, to] of pairsOf(maker, count)) made.addEdge(from, to);
  return made;
}

const degreesOf = (made) => made.mapNodes((node) => made.degree(node));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

const clustering = (made) =>
  mean(
    made.mapNodes((node) => {
      const near = made.neighbors(node);
      const closed = near.flatMap((a) => near.filter((b) => made.hasEdge(a, b))).length;
      return closed / (near.length * (near.length - 1) || 1);
    }),
  );

describe('generators', () => {
  test('a random network has Poisson degrees', () => {
    const degrees = degreesOf(simple(networks.random({ degree: 4 }), 10_000));
    expect(mean(degrees)).toBeCloseTo(4, 0.8);
    expect(mean(degrees.map((degree) => +(degree === 0)))).toBeCloseTo(Math.exp(-4), 2);
    expect(simple(networks.random({ degree: 5 }), 6).size).toBe(15);
    expect(simple(networks.random({ degree: 5, directed: true }), 6, 'directed').size).toBe(30);
    expect(simple(networks.random({ degree: 0 }), 6).size).toBe(0);
  });

  test.each([0, 0.1, 0.5])('a small world rewired by %d clusters as theory says', (rewiring) => {
    const made = simple(networks.smallWorld({ degree: 6, rewiring }), 3000);
    expect(made.size).toBe(9000);
    expect(Math.abs(clustering(made) - 0.6 * (1 - rewiring) ** 3)).toBeLessThan(0.02);
  });

  test('a small world that is already complete stays so', () => {
    expect(simple(networks.smallWorld({ degree: 4, rewiring: 1 }), 5).size).toBe(10);
  });

  test('a scale-free network has the tail of preferential attachment', () => {
    const degrees = degreesOf(simple(networks.scaleFree({ degree: 6 }), 10_000));
    for (const k of [3, 6, 15]) {
      const share = mean(degrees.map((degree) => +(degree >= k)));
      expect(share / (12 / (k * (k + 1)))).toBeCloseTo(1, 0.7);
    }
  });

  test.each([
    [{}, 16, 24],
    [{ wrap: true }, 16, 32],
    [{ wrap: true, neighbourhood: 'moore' }, 16, 64],
    [{ size: [7], wrap: true }, 7, 7],
    [{ size: [2, 3], wrap: true }, 6, 9],
    [{ size: [3, 3, 3], neighbourhood: 'moore', wrap: true }, 27, 351],
  ])('the lattice %j of %i has %i links', (options, count, size) => {
    expect(simple(networks.lattice(options), count).size).toBe(size);
  });

  test('a seed fixes the network, which can also be a space', () => {
    const maker = networks.smallWorld({ degree: 2, rewiring: 0.5 });
    expect(pairsOf(maker, 50)).toEqual(pairsOf(maker, 50));
    expect(pairsOf(maker, 50, 2)).not.toEqual(pairsOf(maker, 50));
    expect(graph({ nodes: 50, edges: maker(50, new Random(1)) }).edges).toHaveLength(50);
  });

  test.each([
    [() => networks.smallWorld({ degree: 3 }), /must be even/],
    [() => networks.random({ p: 0.1 }), /has no "p"/],
    [() => pairsOf(networks.scaleFree({ degree: 6 }), 4), /takes more than 4 agents/],
    [() => pairsOf(networks.lattice(), 10), /do not fill a lattice of 3 × 3/],
  ])('a network that cannot be made is refused (%#)', (call, message) => {
    expect(call).toThrow(message);
  });
});

const member = kind('member', { name: '', age: 0, mentor: reference() });
const friends = links('friends', { fields: { weight: 1 } });
const names = { kind: member, links: friends, key: 'name' };

const loaded = (data, options = {}, first = () => undefined) =>
  start({
    setup: (world) => [first(world), networks.load(world, data, { ...names, ...options })],
    stages: [],
  }).snapshot;

describe('edge lists', () => {
  const CLEAN = 'source,target,weight\nAda,Bo,2.5\nBo,Cy,3\nCy,Ada,4\n';

  test.each([
    CLEAN,
    'Ada Bo 2.5\nBo  Cy\t3\n\nCy Ada 4',
    '# A comment\n% and another\nAda\tBo\t2.5\r\nBo\tCy\t3\r\nCy\tAda\t4\r\n',
    "Ada Bo {'weight': 2.5, 'old': True}\nBo Cy {'weight': 3}\nCy Ada {'weight': 4}",
    '\ufeffOur club;;\n;;\nWeight;From;To\n2,5;Ada;Bo\n3;Bo;Cy\n4;Cy;Ada\n;;\n',
    'Ada;Bo;2,5\nBo;Cy;3\nCy;Ada;4',
    'Source,Target,Type,Weight\n"Ada","Bo",Undirected,2.5\nBo,Cy,Undirected,3\nCy,Ada,Undirected,4',
    'from to weight\nAda Bo 2.5\nBo Cy 3\nCy Ada 4\nBo Ada 2.5',
    '"","V1","V2","weight"\n"1","Ada","Bo",2.5\n"2","Bo","Cy",3\n"3","Cy","Ada",4',
    'id,sender,receiver,weight\n1,Ada,Bo,2.5\n2,Bo,Cy,3\n3,Cy,Ada,4',
    '#Our club\nAda,Bo,2.5\n#Bo,Di,1\nBo,Cy,3\nCy,Ada,4',
    'caller,called,weight\nAda,Bo,2.5\nBo,Cy,3\nCy,Ada,4',
    '{"from":"Ada","to":"Bo","weight":2.5}\n{"from":"Bo","to":"Cy","weight":3}\n{"from":"Cy","to":"Ada","weight":4}',
  ])('%j is the same triangle', (text) => {
    expect(networks.toEdgeList(loaded(text), names)).toBe(CLEAN);
  });

  test('numbered nodes become agents in their order', () => {
    const snapshot = loaded('%%MatrixMarket matrix\n3 3 2\n2 0\n1 2\n', { key: undefined });
    expect(networks.toEdgeList(snapshot, { links: friends })).toBe(
      'source,target,weight\n2,0,1\n1,2,1\n',
    );
  });

  test('agents that are there already are linked by their key', () => {
    const people = (world) =>
      ['Cy', 'Bo', 'Ada', 'Di'].map((name) => world.spawn(member, { name }));
    expect(loaded(CLEAN, {}, people).get(friends).get(2, 1).weight).toBe(2.5);
    expect(() => loaded(`${CLEAN}Adda,Di,1`, { source: 'club.csv' }, people)).toThrow(
      'club.csv:5: No agent has the name "Adda". Did you mean "Ada"?',
    );
  });

  test('any names and fields come back as they were, and none is a formula', () => {
    const rich = links('rich', {
      directed: true,
      fields: { sort: oneOf('kin', 'work'), close: false, note: '', way: vec2(), days: [] },
    });
    const odd = ['=SUM(A1)', 'O"Neil, Jo', '#1 fan', 'a b'];
    const values = { sort: 'work', close: true, note: '-x;y', way: { x: 1, y: -2 }, days: [1, 2] };
    const setup = (world) => {
      for (const name of odd) world.spawn(member, { name });
      for (let i = 0; i < 4; i++) rich.link(i, (i + 1) % 4, i % 2 ? values : {});
    };
    const { snapshot } = start({ setup, stages: [] });
    const text = networks.toEdgeList(snapshot, { links: rich, key: 'name' });
    expect(text).toContain(`"'=SUM(A1)"`);
    expect(loaded(text, { links: rich }).hash).toBe(snapshot.hash);
    expect(loaded('source,target\n').count(member)).toBe(0);
  });

  test.each([
    ['a b 1\nb c\n', /:2: This line has 2 cells/],
    ['from,to,weight\na,b,heavy', /:2: weight must be a number/],
    ['from,to,weight\na,,1', /:2: "to" is empty/],
    ['a b 1\nb a 2', /:2: These two are linked already, with another weight/],
    ['from,to,wieght\na,b,1', /nothing named "weight".*"wieght"/],
    ['who,whom\na,b\nb,c\nc,a', /:1: This line may be a header or a link.*from: "who"/],
    ['the end\nend of\nfrom to', /:3: This line may be a header or a link/],
    ['target,weight\nBo,2.5\nCy,3', /a column of ends is missing/],
    ['0,1,0,1\n1,0,1,0\n0,1,0,0\n1,0,0,0', /adjacency matrix/],
    [',A,B,C\nA,0,1,1\nB,0,0,0\nC,1,0,0', /adjacency matrix/],
    ['id,caller,called\n1,a,b\n2,b,c', /which of "id", "caller", "called" are a link's ends/],
    ['May a b\nJune b c', /:1: This line names "b" after its first two cells/],
    ['a -> b\nc -> d', /:1: This line has "->" where a name should be/],
    ['person1,person2\na,b\nc,d', /:1: This line may be a header or a link/],
    ['from,to\n#cats,#dogs\nBo,#cats', /:2: This line may be a comment or a link/],
    ['ego,alter\na,b\nc,NA', /:3: "NA" may mean that nobody is named/],
    ['from,to\na,b\nb,c\nTotal: 2', /:4: This line has only 1/],
    [',b,2\nb,c,3', /:1: "from" is empty/],
    ['\n', /is empty/],
    ['// Our club\n{"nodes": [], "edges": [{"source": 1, "target": 2}]}', /not an edge list/],
    ['*Vertices 3\n1 "a"', /not an edge list/],
    ['{"nodes": [{"id": 1}], "links": []}', /neither the text of an edge list nor graphology/],
    ['{"nodes": [', /not valid JSON/],
  ])('%j is refused with its cause', (text, message) => {
    expect(() => loaded(text)).toThrow(message);
  });

  test.each(['\t', ';'])('names may have commas in a list parted by %j', (mark) => {
    const text = 'from_to\nLee, Ann_Ray, Bo'.replaceAll('_', mark);
    const members = loaded(text).all(member);
    expect(members.map(({ name }) => name)).toEqual(['Lee, Ann', 'Ray, Bo']);
  });

  test.each([
    '%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n1 2',
    'Source,Target,Type\n1,2,Undirected',
  ])('%j goes both ways among directed links', (text) => {
    const follows = links('follows', { directed: true });
    expect(loaded(text, { links: follows }).get(follows).count()).toBe(2);
  });

  test.each([[null], [0], [[0, 1, 2.5]]])('the pair %j is refused', (pair) => {
    const setup = (world) => [world.populate(member, 2), friends.connect(member, [pair])];
    expect(() => start({ setup, stages: [] })).toThrow(/Each pair to connect is \[i, j\]/);
  });

  test('a node may have the name of a column', () => {
    expect(loaded('from to\nthe end\nto from').get(friends).count()).toBe(2);
  });

  test('columns of other names can be named', () => {
    expect(loaded('who,whom\na,b\nb,c\nc,a', { from: 'who', to: 'whom' }).count(member)).toBe(3);
  });
});

describe("graphology's JSON", () => {
  const club = new Graph({ type: 'undirected' });
  club.addNode('Ada', { age: 36, colour: 'red' });
  club.addNode('Bo', { age: 7, mentor: 'Cy' });
  club.addNode('Cy');
  club.addEdge('Ada', 'Bo', { weight: 2 });

  test('goes from the library to a world and back', () => {
    const snapshot = loaded(JSON.stringify(club.export()));
    expect(snapshot.find(member, 1)).toMatchObject({ name: 'Bo', age: 7, mentor: 2 });
    const data = JSON.parse(JSON.stringify(networks.toGraphology(snapshot, names)));
    const back = Graph.from(data);
    expect([back.type, back.nodes()]).toEqual(['undirected', ['Ada', 'Bo', 'Cy']]);
    expect(back.getEdgeAttribute('Bo', 'Ada', 'weight')).toBe(2);
    expect(loaded(back.export()).hash).toBe(snapshot.hash);
  });

  test('an undirected edge goes both ways among directed links', () => {
    const follows = links('follows', { directed: true });
    expect(loaded(club.export(), { links: follows }).get(follows).all()).toEqual([
      { from: 0, to: 1 },
      { from: 1, to: 0 },
    ]);
  });

  test('nodes of several kinds keep their kinds', () => {
    const hall = kind('hall', { position: vec2() });
    const setup = (world) => friends.link(world.spawn(member), world.spawn(hall));
    const { snapshot } = start({ setup, stages: [] });
    const data = networks.toGraphology(snapshot, { links: friends });
    expect(loaded(data, { kind: [member, hall], key: undefined }).hash).toBe(snapshot.hash);
    expect(() => networks.toGraphology(snapshot, names)).toThrow(/not both of the kinds given/);
  });
});
