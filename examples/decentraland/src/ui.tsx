// A label that greets the player and counts the rays.
import { engine, Raycast } from '@dcl/sdk/ecs'
import { getPlayer } from '@dcl/sdk/players'
import ReactEcs, { Label, ReactEcsRenderer } from '@dcl/sdk/react-ecs'

function Score(): ReactEcs.JSX.Element {
  const rays = [...engine.getEntitiesWith(Raycast)].length
  return <Label value={`Hello, ${getPlayer()?.name ?? 'stranger'}. Rays: ${rays}`} fontSize={24} />
}

export function showScore(): void {
  ReactEcsRenderer.setUiRenderer(Score)
}
