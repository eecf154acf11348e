// The module that wasm-bindgen makes from `src/web/wasm.rs`.

export default function load(): Promise<unknown>;
export function answer(job: string, request: Uint8Array): Uint8Array<ArrayBuffer>;
