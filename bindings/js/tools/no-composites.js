// What sdk-commands generates for a scene that has no composites.
export const compositeFromLoader = {}
