symbols
<eps> 0
a 1
b 2

0 1 1 0.5
1 0 0 1
1 1 2 1.5
1 Infinity
0 1
