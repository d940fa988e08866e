--TEST--
Seeded generators give PHP's sequences
--FILE--
<?php
use Random\{Engine, IntervalBoundary, Randomizer};
mt_srand(42);
$list = range(1, 6);
shuffle($list);
echo json_encode([mt_rand(), mt_rand(1, 100), rand(), rand(10, 1), mt_rand(0, PHP_INT_MAX), $list, str_shuffle('abcdef'), array_rand($list), array_rand($list, 4)]), "\n";
foreach ([new Engine\Mt19937(1), new Engine\PcgOneseq128XslRr64(1), new Engine\Xoshiro256StarStar(str_repeat('ab', 16))] as $engine) {
    if (method_exists($engine, 'jumpLong')) { $engine->jump(); $engine->jumpLong(); } elseif (method_exists($engine, 'jump')) $engine->jump(1000);
    $random = new Randomizer(unserialize(serialize($engine)));
    echo json_encode([
        bin2hex((clone $engine)->generate()), $random->nextInt(), $random->nextFloat(), $random->getInt(-5, 1 << 40), bin2hex($random->getBytes(5)),
        $random->getBytesFromString('abcde', 9), $random->shuffleArray($list), $random->pickArrayKeys($list, 2),
        array_map(fn($ends) => [$random->getFloat(-1, 3, $ends), $random->getFloat(-7.5, 0.1, $ends)], IntervalBoundary::cases()),
    ]), "\n";
}
try {
    new Randomizer(new class implements Engine { function generate(): string { return "\xff"; } })->getInt(0, 2);
} catch (Random\BrokenRandomEngineError $error) {
    echo $error->getMessage(), "\n";
}
--EXPECT--
[1674373667,21,1281725962,1,2877591059026811001,[5,4,2,6,3,1],"bdfcae",5,[0,2,4,5]]
["25f4c16a",895547922,0.7203244895202072,1099221952335,"89c3cc20cb","bdbadaeaa",[2,5,3,1,4,6],[0,3],[[2.0209569190659864,-4.826761553976346],[1.901449803887843,0.03221208363301553],[2.3034117162371883,-6.862544146013507],[-0.17688879102314647,-2.656404810696044]]]
["7715c880f83a94d7",7767052926847290043,0.7670596775620474,507230383116,"489b91f46a","adedeacce",[3,4,5,2,1,6],[2,5],[[0.01708376520448951,-1.1396893225506757],[1.5294844720544116,-1.3303909838000925],[0.6808248403770385,-6.515373254294871],[1.3611570623572602,-6.960926643120203]]]
["820ac32c007516aa",6128056039773406529,0.8935092100652425,393845492674,"f29ab585a7","edebcbbdb",[4,3,6,1,5,2],[0,2],[[-0.9858369311467055,-0.5731482176180158],[0.32258197716375125,-6.618559307323362],[1.309605330973413,-4.20419360618891],[-0.37484386095397326,-6.930857722950398]]]
Failed to generate an acceptable random number in 50 attempts
