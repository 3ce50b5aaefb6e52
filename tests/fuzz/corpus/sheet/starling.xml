<?xml version="1.0" encoding="UTF-16"?>
<TextureAtlas imagePath="sheet.png">
<SubTexture name="hit10000" x="1" y="2" width="6" height="3" rotated="true" frameX="-1" frameY="-1" frameWidth="9" frameHeight="9" pivotX="4.5" pivotY="9"/>
<SubTexture name="hit10001" x="0" y="0" width="0" height="0"/>
<SubTexture name="hit20000" x="8" y="8" w="4" h="4" flipX="true"/>
<sprite n="a_1.png" x="0" y="0" w="4" h="2" r="y" oX="1" oY="1" oW="6" oH="6" pX="0.5" pY="1"/>
</TextureAtlas>
