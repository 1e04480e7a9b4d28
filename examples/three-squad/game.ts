/** The loop, the keys and the picture, which all belong to the game. */
import * as three from 'three';
import { Arena, BODY, PILLARS, RADIUS } from './arena.js';

const COLOURS: Record<string, string> = { pincer: '#3d9be9', ambush: '#d98bb8', hero: '#f2ab1d' };
const SAVE = 'three-squad';

export interface Game {
  readonly arena: Arena;
  readonly renderer: three.WebGLRenderer;
  /** Stops the loop and the squad, and frees the listeners, the canvas and its buffers. */
  dispose(): void;
}

export function startGame(parent: HTMLElement, hud: HTMLElement): Game {
  const arena = new Arena(localStorage.getItem(SAVE));
  const renderer = new three.WebGLRenderer({ antialias: true });
  const camera = new three.PerspectiveCamera(42);
  camera.position.set(0, 42, 36);
  camera.lookAt(0, 0, 2);

  const scene = new three.Scene();
  const sun = new three.DirectionalLight('white', 2);
  sun.position.set(-2, 4, 3);
  scene.background = new three.Color('#0b0e14');
  scene.add(sun, new three.AmbientLight('white', 0.9));
  const meshes: three.Mesh<three.BufferGeometry, three.MeshLambertMaterial>[] = [];
  const add = (shape: three.BufferGeometry, color: string, x = 0, y = 0, z = 0) => {
    const mesh = new three.Mesh(shape, new three.MeshLambertMaterial({ color }));
    mesh.position.set(x, y, z);
    scene.add(mesh);
    meshes.push(mesh);
    return mesh;
  };
  add(new three.CylinderGeometry(RADIUS, RADIUS, 1, 64), '#232b3b', 0, -0.5);
  for (const { centre, radius } of PILLARS)
    add(new three.CylinderGeometry(radius, radius, 3), '#5a6883', centre.x, 1.5, centre.y);
  const figures = [arena.hero, ...arena.hunters].map((body) => ({
    body,
    mesh: add(new three.CapsuleGeometry(BODY, 1), COLOURS.hero),
  }));

  const held = new Set<string>();
  const listening = new AbortController();
  const { signal } = listening;
  const resize = (): void => {
    renderer.setSize(parent.clientWidth, parent.clientHeight);
    camera.aspect = parent.clientWidth / parent.clientHeight;
    camera.updateProjectionMatrix();
  };
  const press = ({ key }: KeyboardEvent): void => {
    held.add(key);
    if (key === 's') localStorage.setItem(SAVE, arena.save());
    if (key !== 'n') return;
    localStorage.removeItem(SAVE);
    location.reload();
  };
  addEventListener('keydown', press, { signal });
  addEventListener('keyup', ({ key }) => held.delete(key), { signal });
  addEventListener('blur', () => held.clear(), { signal });
  addEventListener('resize', resize, { signal });
  parent.append(renderer.domElement);
  resize();

  let last: number | undefined;
  renderer.setAnimationLoop((now) => {
    const axis = (less: string, more: string): number => +held.has(more) - +held.has(less);
    const input = { x: axis('ArrowLeft', 'ArrowRight'), y: axis('ArrowUp', 'ArrowDown') };
    arena.advance(input, Math.min(0.1, (now - (last ?? now)) / 1000));
    last = now;

    const { strategy, belief } = arena.thinking;
    for (const { body, mesh } of figures) {
      mesh.position.set(body.position.x, BODY + 0.5, body.position.y);
      if (body !== arena.hero) mesh.material.color.set(COLOURS[strategy]);
    }
    const guesses = Object.entries(belief).map(([habit, p]) => `${habit} ${Math.round(100 * p)}%`);
    hud.textContent = `Catches: ${arena.catches}\nThe squad plays: ${strategy}\nIt takes you for: ${guesses.join(', ') || 'a stranger'}`;
    renderer.render(scene, camera);
  });

  const dispose = (): void => {
    renderer.setAnimationLoop(null);
    listening.abort();
    arena.dispose();
    for (const part of meshes.flatMap(({ geometry, material }) => [geometry, material]))
      part.dispose();
    renderer.dispose();
    renderer.domElement.remove();
  };
  return { arena, renderer, dispose };
}
