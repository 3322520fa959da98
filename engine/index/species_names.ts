const list = (names: string): string[] => names.split(",").map((name) => name.trim());

/** Often photographed animals and plants, by the everyday names that a general model knows. */
export const SPECIES = list(`
  dog, cat, horse, donkey, cow, sheep, goat, pig, llama, camel, rabbit, hare, squirrel, chipmunk, marmot, beaver,
  mouse, hedgehog, bat, red fox, arctic fox, wolf, coyote, brown bear, black bear, polar bear, giant panda, red panda,
  raccoon, badger, otter, meerkat, lion, tiger, leopard, cheetah, jaguar, lynx, cougar, hyena, elephant, rhinoceros,
  hippopotamus, giraffe, zebra, wildebeest, impala, buffalo, bison, ibex, red deer, roe deer, white-tailed deer, moose,
  reindeer, wild boar, warthog, gorilla, chimpanzee, orangutan, baboon, macaque, lemur, sloth, kangaroo, koala, seal,
  sea lion, walrus, dolphin, orca, humpback whale,
  chicken, turkey, pheasant, peacock, mallard, wood duck, Canada goose, greylag goose, swan, great crested grebe, coot,
  grey heron, great egret, stork, crane, flamingo, pelican, cormorant, gannet, puffin, gull, tern, albatross, penguin,
  oystercatcher, sandpiper, ostrich, bald eagle, golden eagle, osprey, buzzard, red kite, red-tailed hawk, kestrel,
  peregrine falcon, vulture, barn owl, snowy owl, great horned owl, tawny owl, pigeon, macaw, cockatoo, parakeet,
  toucan, hummingbird, kingfisher, bee-eater, hoopoe, woodpecker, swallow, European robin, American robin, blackbird,
  starling, house sparrow, wren, nuthatch, blue tit, great tit, chickadee, goldfinch, chaffinch, bullfinch,
  northern cardinal, blue jay, Eurasian jay, magpie, crow,
  crocodile, sea turtle, tortoise, iguana, gecko, chameleon, lizard, snake, frog, toad, salamander, shark, stingray,
  clownfish, goldfish, salmon, seahorse, octopus, jellyfish, starfish, crab, snail,
  monarch butterfly, swallowtail butterfly, peacock butterfly, red admiral butterfly, moth, caterpillar, dragonfly,
  damselfly, honey bee, bumblebee, wasp, ant, fly, ladybird, beetle, grasshopper, praying mantis, spider,
  rose, tulip, daffodil, sunflower, daisy, dandelion, poppy, orchid, lily, water lily, iris, crocus, lavender, dahlia,
  marigold, hibiscus, hydrangea, thistle, cherry blossom, magnolia, cactus, fern, oak, maple, birch, pine, palm tree,
  fly agaric, mushroom
`);

/** Without these to choose instead, every photo would be given some species. */
export const NOT_SPECIES = list(`
  a person, a man, a woman, a child, a portrait, a wedding, a concert, a sport, a sign, a pattern, fruit, vegetables,
  a tower, a weapon, a group of people, a landscape, mountains, the sea, the sky, a city street, a building, a room, furniture,
  a car, a train, a boat, a machine, a computer, food, a drink, clothes, a tool, a toy, a document, a painting
`);
