flipbook_part(timeline SMALL FAST clocks.cpp curve.cpp evaluate.cpp placement.cpp sequence.cpp
              USES formats preset)
