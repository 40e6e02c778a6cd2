5 2 a
2 3 <eps>
3 3 b
3
