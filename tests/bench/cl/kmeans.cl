typedef struct { float position[5]; float weight; } point;

__kernel void nearest(__global const point *points, __constant point *centres, __global int *labels, int count)
{
    const point here = points[get_global_id(0)];
    float least = MAXFLOAT;
    int label = -1;
    for (int centre = 0; centre < count; centre++) {
        float square = 0.0f;
        for (int axis = 0; axis < 5; axis++)
            square += pown(here.position[axis] - centres[centre].position[axis], 2);
        if (square < least) {
            least = square;
            label = centre;
        }
    }
    labels[get_global_id(0)] = label;
}
