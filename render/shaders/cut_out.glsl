#define CUTS_OUT
