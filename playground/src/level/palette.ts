// The looks that our scenes are made from.
import * as THREE from 'three'
import type { Look } from './thing.js'

// An evening sky over a warm floor, for chrome to reflect when it is not ray-traced.
function makeSky(): THREE.Texture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 128 })
  const context = canvas.getContext('2d') as CanvasRenderingContext2D
  const gradient = context.createLinearGradient(0, 0, 0, canvas.height)
  const stops = { '#2c3556': 0, '#8098d8': 0.33, '#fff0dc': 0.5, '#8d7462': 0.53, '#b9a088': 1 }
  for (const [color, at] of Object.entries(stops)) gradient.addColorStop(at, color)
  context.fillStyle = gradient
  context.fillRect(0, 0, canvas.width, canvas.height)
  const sky = new THREE.CanvasTexture(canvas, THREE.EquirectangularReflectionMapping)
  sky.colorSpace = THREE.SRGBColorSpace
  return sky
}

export const PALETTE = {
  chalk: { color: '#ece2d0' },
  sand: { color: '#dfc9a8', mirror: 0.12 },
  clay: { color: '#c7a483', mirror: 0.12 },
  terracotta: { color: '#cf6f50' },
  slate: { color: '#4b5a82' },
  teal: { color: '#2fa398', specular: '#444444' },
  coral: { color: '#ee5f4c' },
  amber: { color: '#f2ac3c' },
  blue: { color: '#4f7fdc', specular: '#555555' },
  pine: { color: '#2f7d5c' },
  leaf: { color: '#69a35c' },
  bark: { color: '#80573f' },
  gold: { color: '#f5ad2f', specular: '#a08a5a', mirror: 0.2 },
  chrome: {
    color: '#aab4cc', specular: '#ffffff', mirror: 0.85,
    envMap: makeSky(), combine: THREE.MixOperation, reflectivity: 0.8
  },
  gem: { color: '#a172ec', specular: '#555555', mirror: 0.15 }
} satisfies Record<string, Look>
